import type { Place } from '../../diagnostics/place.js';
import { showIdentity } from '../../kubernetes/identity.js';
import { asYaml11, throughJson } from '../../quirks/retype.js';
import { applyOperations, type Operation, readOperations } from '../../resource/merge/json-patch.js';
import { withStringPairs } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import type { ListNode } from '../../yaml/tree.js';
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
    const operations =
      settings.substitute && !optsOut(target.doc) ? readOperations(substitute(build, list, target.id.kind)) : literal;
    if (remembers) target.remember();
    let doc = applyOperations(target.docWithAnnotations, operations, {
      name: showIdentity(target.id),
      onWrite: (value, depth) => build.charge(build.weigh(value, place, depth), place),
    });
    if (operations.some(replacesAnnotations)) target.forgetOrigin();
    target.keepsBrackets = false;
    doc = throughJson(doc, { compat: settings.compat, sharedLabels: build.sharedLabels });
    set.update(target, withStringPairs(doc, 'annotations'), { step: 'patch', place });
  }
}
