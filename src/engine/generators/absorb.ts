import { KustardError } from '../../diagnostics/error.js';
import { type Place, showPlace } from '../../diagnostics/place.js';
import { showIdentity } from '../../kubernetes/identity.js';
import { isWrittenNull, rewrittenAsText } from '../../quirks/typing.js';
import { hintForMissing, showAll } from '../../resource/describe.js';
import { areCopies, meantCopies } from '../../resource/local-copies.js';
import { isLocal, metadataText, setAt } from '../../resource/metadata.js';
import type { Origin } from '../../resource/origin.js';
import { identityOf, type Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { sameValue } from '../../yaml/equal.js';
import { isNull, type MapNode, type Node, nodeAt, stringNode } from '../../yaml/tree.js';
import type { Scope } from '../scope/scope.js';
import type { Generated } from '../scope/step.js';

/** A generated object on its way into the build. */
export interface Absorption {
  readonly generated: Generated;
  readonly place: Place;
  readonly origin: Origin | undefined;
}

export function nothingToMerge({ build }: Scope, set: ResourceSet, { generated, place }: Absorption): KustardError {
  const id = identityOf(generated.doc, build.catalog);
  return new KustardError(`there is no ${showIdentity(id)} to ${generated.behavior}`, place, hintForMissing(set, id));
}

/** Another try at a merge. A chart's objects are in the kustomization's namespace already, unlike a generator's. */
export function absorbLate(scope: Scope, set: ResourceSet, absorption: Absorption): boolean {
  const { generated } = absorption;
  if (absorb(scope, set, absorption)) return true;
  if (!scope.helmNamespace || metadataText(generated.doc, 'namespace')) return false;
  const doc = setAt(generated.doc, ['metadata', 'namespace'], stringNode(scope.helmNamespace));
  const isCharts = set.knownAs(identityOf(doc, scope.build.catalog)).some(({ state }) => state.fromHelm);
  return isCharts && absorb(scope, set, { ...absorption, generated: { ...generated, doc } });
}

/** Adds a generated object, or merges it into the one that has or had its identity. Tells whether there was one. */
export function absorb(scope: Scope, set: ResourceSet, { generated, place, origin }: Absorption): boolean {
  const { doc, behavior } = generated;
  const id = identityOf(doc, scope.build.catalog);
  const matches = set.knownAs(id);
  if (behavior === 'create') {
    const resource = scope.newResource(doc, { step: 'generator', place });
    const rival = matches.find((match) => match.layer === scope.layer || !(match.isLocal || isLocal(doc)));
    if (rival && resource.nameField === 'name') {
      const hint = generated.tracked ? 'Give it behavior: merge or behavior: replace.' : undefined;
      throw new KustardError(`${showIdentity(id)} is already defined at ${showPlace(rival.place)}`, place, hint);
    }
    const { tracked, wantsHash, fromHelm = false, chartNamespace } = generated;
    resource.note({ generated: tracked, beganGenerated: tracked, wantsHash, fromHelm, chartNamespace, origin });
    set.add(resource);
    return true;
  }
  if (matches.length === 0) return false;
  if (matches.length > 1 && !areCopies(matches)) {
    throw new KustardError(`several objects are or were ${showIdentity(id)}: ${showAll(matches)}`, place);
  }
  for (const old of meantCopies(matches, scope.layer)) {
    scope.write(set, old, { step: 'generator', place }, (draft) => {
      const identified = withIdentityOf(old.doc, draft.admit(doc));
      draft.doc =
        behavior === 'merge'
          ? withTypeOf(scope, old, withDataOf(scope, old, identified, place), generated, place)
          : identified;
      draft.setPairsAnew('labels');
      draft.setPairsAnew('annotations');
    });
    const { state } = old;
    old.note({
      generated: state.generated || generated.tracked,
      wantsHash: state.wantsHash && generated.wantsHash,
      origin: behavior === 'merge' ? (state.origin ?? origin) : origin,
    });
  }
  return true;
}

/** The new pairs over the old ones, all as strings. Nothing when there are none. */
function mergePairs(old: Node | undefined, fresh: Node | undefined, toText: (node: Node) => Node): MapNode | undefined {
  const maps = [old, fresh].filter((map): map is MapNode => map?.kind === 'map');
  const merged = new Map(maps.flatMap((map) => map.entries()));
  if (merged.size === 0) return undefined;
  return maps[0]?.withEntries([...merged.keys()], Array.from(merged.values(), toText)).withBrackets(false);
}

function withIdentityOf(old: MapNode, fresh: MapNode): MapNode {
  let doc = fresh;
  for (const field of ['name', 'namespace', 'labels', 'annotations']) {
    const [was, is] = [nodeAt(old, 'metadata', field), nodeAt(fresh, 'metadata', field)];
    const isPairs = field === 'labels' || field === 'annotations';
    doc = setAt(
      doc,
      ['metadata', field],
      isPairs ? mergePairs(was, is, rewrittenAsText) : was && !isNull(was) ? rewrittenAsText(was) : undefined,
    );
  }
  return doc;
}

function withDataOf(scope: Scope, { doc: old, id }: Resource, fresh: MapNode, place: Place): MapNode {
  const toText = (node: Node): Node => {
    if (node.kind === 'scalar' && !isNull(node) && isNull(scope.build.fieldTypes.lastFitting(node))) {
      scope.build.warn({
        code: 'kept',
        message: 'kustomize would empty a value that was copied over a null',
        place,
        field: 'data',
      });
    }
    scope.build.fieldTypes.noteReadAsText(node);
    return rewrittenAsText(isWrittenNull(node) ? stringNode('', node) : node);
  };
  let doc = fresh;
  for (const field of ['data', 'binaryData'])
    doc = setAt(doc, [field], mergePairs(old.get(field), fresh.get(field), toText));

  const stringData = old.get('stringData');
  if (stringData?.kind !== 'map') return doc;
  const kept = stringData.filter((_, key) => !nodeAt(fresh, 'data', key) && !nodeAt(fresh, 'stringData', key));
  if (kept.keys.length === 0) return doc;
  const message = `kustomize would drop the stringData of ${showIdentity(id)} in this merge`;
  scope.build.warn({ code: 'kept', message, place, field: 'stringData' });
  const added = fresh.get('stringData');
  return doc.set('stringData', added?.kind === 'map' ? kept.merge(added, (own) => own) : kept);
}

function withTypeOf(scope: Scope, old: Resource, fresh: MapNode, { hasDefaultType }: Generated, place: Place): MapNode {
  const repair = 'merged-type';
  return ['type', 'immutable'].reduce((doc, field) => {
    const [was, is] = [old.doc.get(field), doc.get(field)];
    if (!was || (is && sameValue(was, is))) return doc;
    if (is && !(field === 'type' && hasDefaultType)) return doc;
    if (scope.repairs(repair)) return doc.set(field, was);
    const message = `this merge does not keep the ${field} of ${showIdentity(old.id)}, as in kustomize`;
    scope.build.warn({ code: 'skipped', message, place, hint: `Repeat ${field} here to keep it.`, repair });
    return doc;
  }, fresh);
}
