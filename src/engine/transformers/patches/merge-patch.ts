import { KustardError } from '../../../diagnostics/error.js';
import type { Place } from '../../../diagnostics/place.js';
import { showIdentity, typeKey } from '../../../kubernetes/identity.js';
import { rewrittenAsText } from '../../../quirks/typing.js';
import { hintForMissing, showAll } from '../../../resource/describe.js';
import type { Draft } from '../../../resource/draft.js';
import { areCopies, meantCopies } from '../../../resource/local-copies.js';
import type { MergeContext } from '../../../resource/merge/context.js';
import { directiveOf } from '../../../resource/merge/directive.js';
import { isBlank, strategicMerge } from '../../../resource/merge/strategic-merge.js';
import { setAt, withStringPairs } from '../../../resource/metadata.js';
import { identityOf, type Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { isRepaired } from '../../../settings/repairs.js';
import { isNull, type MapNode, type Node, nodeAt, textOf } from '../../../yaml/tree.js';
import { adoptHashAnnotation, loseBuildAnnotations } from '../../scope/build-annotations.js';
import type { Scope } from '../../scope/scope.js';
import { optsOut, substitute, substituteText } from '../../scope/substitute.js';

export interface MergeOptions {
  readonly place: Place;
  readonly allows?: { readonly name: boolean; readonly kind: boolean };
  /** In some spellings kustomize first makes the patch's labels and annotations text, so that a null deletes none. */
  readonly pairsAsText?: boolean;
}

/** The object that a patch names by its own apiVersion, kind, namespace and name. */
export function namedTargets(scope: Scope, set: ResourceSet, patch: MapNode): readonly Resource[] {
  const fills = scope.settings.substitute && !optsOut(patch);
  const header = patch.map((value, key) => {
    if (!fills || key !== 'metadata' || value.kind !== 'map') return value;
    return value.map((field, name) =>
      field.kind === 'scalar' && (name === 'name' || name === 'namespace') ? substituteText(scope.build, field) : field,
    );
  });
  const id = identityOf(header, scope.build.catalog);
  const matches = set.knownAs(id);
  if (matches.length === 0)
    throw new KustardError(`there is no ${showIdentity(id)} to patch`, patch, hintForMissing(set, id));
  if (matches.length === 1) return matches;
  if (!areCopies(matches)) {
    throw new KustardError(
      `the patch fits several objects: ${showAll(matches)}`,
      patch,
      'Use a current name, or give it a target.',
    );
  }
  return meantCopies(matches, scope.layer);
}

function withPairsAsText(scope: Scope, patch: MapNode): MapNode {
  const repair = 'null-labels';
  return (['labels', 'annotations'] as const).reduce((doc, field) => {
    const pairs = nodeAt(doc, 'metadata', field);
    const place = pairs?.kind === 'map' ? pairs.values.find(isNull) : undefined;
    if (pairs?.kind === 'map' && place && scope.repairs(repair))
      return setAt(
        doc,
        ['metadata', field],
        pairs.map((value) => (isNull(value) ? value : rewrittenAsText(value))),
      );
    if (place) {
      const message = `a null among the ${field} of this patch is written as text, and deletes nothing, as in kustomize`;
      const hint = 'Use a patches entry without a target, or a JSON patch.';
      scope.build.warn({ code: 'skipped', message, place, hint, repair });
    }
    return withStringPairs(doc, field);
  }, patch);
}

/** Where Flux and Argo CD keep a chart's values. */
const HELM_VALUES = [
  ['spec', 'values'],
  ['spec', 'source', 'helm', 'valuesObject'],
];

/** Elsewhere a key without a value means the same as no key. */
function warnOfDroppedKeys({ build }: Scope, before: MapNode, patch: MapNode): void {
  const visit = (values: Node | undefined, change: Node | undefined): void => {
    if (values?.kind !== 'map' || (change && change.kind !== 'map')) return;
    for (const [key, value] of values.entries()) {
      visit(value, change?.get(key));
      if (!isBlank(value) || change?.get(key)) continue;
      const message =
        "a merge patch drops this key without a value, so that the chart's default holds again, as in kustomize";
      build.warn({ code: 'fault', message, place: values.placeOf(key), hint: 'Write null.', repair: 'empty-keys' });
    }
  };
  for (const path of HELM_VALUES) visit(nodeAt(before, ...path), nodeAt(patch, ...path));
}

function mergeContext({ build, settings }: Scope, draft: Draft): MergeContext {
  const displaced =
    build.schemaChoice?.displacesBuiltin && !build.catalog.custom?.shapes.has(typeKey(draft.resource.id));
  const message =
    "this list is merged by the built-in schema; kustomize drops that schema for openapi's, and would replace the list";
  const knowledge = { crdAware: settings['crd-aware'], newerKeys: isRepaired(settings, 'merge-keys'), doc: draft.doc };
  build.catalog.noteMerge();
  return {
    shapeOf: (type) => build.catalog.mergeShape(type, knowledge),
    update: (old, change) => draft.update(old, change),
    warn: (warning) => build.warn(warning),
    repairs: (name) => isRepaired(settings, name),
    onListMerge: displaced ? (place, field) => build.warn({ code: 'kept', message, place, field }) : undefined,
  };
}

function replacesAnnotations(patch: MapNode): boolean {
  const maps = [patch.get('metadata'), nodeAt(patch, 'metadata', 'annotations')];
  return (
    directiveOf(patch) !== 'replace' && maps.some((map) => isNull(map) || (directiveOf(map) ?? 'merge') !== 'merge')
  );
}

export function applyMergePatch(
  scope: Scope,
  set: ResourceSet,
  targets: readonly Resource[],
  written: MapNode,
  { place, allows, pairsAsText }: MergeOptions,
): void {
  const { build, settings } = scope;
  build.expect(written, targets.length, place);
  for (const target of targets) {
    const fills = settings.substitute && !optsOut(written) && !optsOut(target.doc);
    const filled = fills ? substitute(build, written, target.id) : written;
    const patch = pairsAsText ? withPairsAsText(scope, filled) : filled;
    if (!scope.repairs('empty-keys')) warnOfDroppedKeys(scope, target.doc, patch);
    if (allows?.name || allows?.kind) target.remember();
    scope.write(set, target, { step: 'patch', place }, (draft) => {
      const { doc } = draft;
      // The patch's own apiVersion has no say in how lists merge.
      const typed = setAt(draft.admit(patch), ['apiVersion'], doc.get('apiVersion'));
      const merged = strategicMerge(doc, typed, mergeContext(scope, draft));
      if (merged) draft.doc = withIdentityOf(target, merged, allows);
      else scope.remove(set, target, draft.cause);
      if (merged && replacesAnnotations(patch)) loseBuildAnnotations(scope, target, patch);
    });
    adoptHashAnnotation(target, patch);
  }
}

/** These fields of a patch only say which object is meant, so they stay as they were. */
function withIdentityOf({ doc, nameField }: Resource, merged: MapNode, allows: MergeOptions['allows']): MapNode {
  const kept = [['apiVersion'], ['metadata', 'namespace']];
  if (!allows?.kind) kept.push(['kind']);
  if (!allows?.name) kept.push(['metadata', 'name']);
  if (!allows?.name && nameField === 'generateName') kept.push(['metadata', 'generateName']);
  return kept.reduce((result, path) => {
    const old = nodeAt(doc, ...path);
    return setAt(result, path, textOf(old) ? old : undefined);
  }, merged);
}
