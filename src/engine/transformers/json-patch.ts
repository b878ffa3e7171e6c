import type { Place } from '../../diagnostics/place.js';
import { showIdentity } from '../../kubernetes/identity.js';
import { asYaml11 } from '../../quirks/retype.js';
import { applyOperations, type Operation, readOperations } from '../../resource/merge/json-patch.js';
import { withStringPairs } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import type { ListNode } from '../../yaml/tree.js';
import { loseOrigin } from '../scope/build-annotations.js';
import type { Scope } from '../scope/scope.js';
import { optsOut, substitute } from '../scope/substitute.js';

export interface JsonPatchOptions {
  readonly place: Place;
  /** Whether references follow a rename. They do for `patches`, and do not for `patchesJson6902`. */
  readonly remembers: boolean;
}

function replacesAnnotations({ verb, path }: Operation): boolean {
  return verb !== 'test' && '/metadata/annotations/'.startsWith(`${path}/`);
}

export function applyJsonPatch(
  scope: Scope,
  set: ResourceSet,
  targets: readonly Resource[],
  written: ListNode,
  { place, remembers }: JsonPatchOptions,
): void {
  const { build, settings } = scope;
  const list = asYaml11(written) as ListNode;
  const literal = targets.length > 0 ? readOperations(list) : [];
  for (const target of targets) {
    build.checkpoint(place);
    const operations =
      settings.substitute && !optsOut(target.doc) ? readOperations(substitute(build, list, target.id.kind)) : literal;
    if (remembers) target.remember();
    scope.write(set, target, { step: 'patch', place }, (draft) => {
      draft.doc = applyOperations(target.docWithAnnotations, operations, {
        name: showIdentity(target.id),
        admit: (value, depth) => draft.admit(value, depth),
      });
      draft.passThroughJson();
      draft.doc = withStringPairs(draft.doc, 'annotations');
    });
    if (operations.some(replacesAnnotations)) loseOrigin(target);
  }
}
