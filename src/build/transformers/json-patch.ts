import { showIdentity } from '../../resource/identity.js';
import { applyOperations, readOperations } from '../../resource/merge/json-patch.js';
import { setAt, withStringPairs } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import type { Place } from '../../yaml/source.js';
import { type ListNode, mapNode, nodeAt } from '../../yaml/tree.js';
import { asYaml11, throughJson } from '../retype.js';
import type { Scope } from '../scope.js';
import { optsOut, substitute } from '../substitute.js';

export interface JsonPatchOptions {
  readonly place: Place;
  /** Whether references follow a rename. They do for `patches`, and do not for `patchesJson6902`. */
  readonly remembers: boolean;
}

export function applyJsonPatch(
  { build, settings }: Scope,
  set: ResourceSet,
  targets: readonly Resource[],
  written: ListNode,
  { place, remembers }: JsonPatchOptions,
): void {
  const list = asYaml11(written) as ListNode;
  const literal = targets.length > 0 ? readOperations(list) : [];
  for (const target of targets) {
    build.checkpoint(place);
    let { doc } = target;
    const operations = settings.substitute && !optsOut(doc) ? readOperations(substitute(build, list)) : literal;
    if (remembers) target.remember();
    // kustomize keeps its notes in the annotations, so patches have come to rely on that map being there.
    const hasNotes = target.earlierIds.length > 0 || target.generated || target.fromHelm || target.origin !== undefined;
    if (hasNotes && nodeAt(doc, 'metadata', 'annotations')?.kind !== 'map')
      doc = setAt(doc, ['metadata', 'annotations'], mapNode([], place));
    doc = applyOperations(doc, operations, {
      name: showIdentity(target.id),
      onWrite: (value, depth) => build.charge(build.weigh(value, place, depth), place),
    });
    doc = throughJson(doc, { compat: settings.compat, twins: build.twins });
    set.update(target, withStringPairs(doc, 'annotations'), { step: 'patch', place });
  }
}
