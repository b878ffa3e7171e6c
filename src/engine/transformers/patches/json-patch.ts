import type { Place } from '../../../diagnostics/place.js';
import { type Gvk, showIdentity } from '../../../kubernetes/identity.js';
import { goFloat } from '../../../quirks/numbers.js';
import { asYaml11 } from '../../../quirks/retype.js';
import { applyOperations, type Operation, readOperations } from '../../../resource/merge/json-patch.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { isSecretKind, markedForPath } from '../../../resource/secrecy.js';
import { canonicalText, isNumber } from '../../../yaml/scalars.js';
import type { ListNode } from '../../../yaml/tree.js';
import { listNode, type MapNode, type Node, nodeAt, scalarsIn, textOf } from '../../../yaml/tree.js';
import type { BuildContext } from '../../load/context.js';
import { loseOrigin, warnOfCopiedState } from '../../scope/build-annotations.js';
import type { Scope } from '../../scope/scope.js';
import { optsOut, substitute } from '../../scope/substitute.js';

export interface JsonPatchOptions {
  readonly place: Place;
  /** Whether references follow a rename. They do for `patches`, and do not for `patchesJson6902`. */
  readonly remembers: boolean;
}

function replacesAnnotations({ verb, path, from }: Operation): boolean {
  const changed = verb === 'test' ? [] : verb === 'move' ? [path, from] : [path];
  return changed.some((pointer) => '/metadata/annotations/'.startsWith(`${pointer}/`));
}

/** An operation's value takes the type of the field that its path names. */
function fillOperation(build: BuildContext, operation: Node, type: Gvk): Node {
  if (operation.kind !== 'map') return operation;
  const filled = operation.map((field, key) => (key === 'value' ? field : substitute(build, field)));
  const steps = textOf(filled.get('path')).split('/').slice(1);
  const path = steps.map((step) => (/^(-|\d+)$/.test(step) ? 0 : step));
  return filled.map((field, key) => (key === 'value' ? substitute(build, field, type, path) : field));
}

/** kustomize takes each number for a float here, and an annotation keeps the spelling of one. */
function warnOfLargeNumbers(build: BuildContext, doc: MapNode): void {
  for (const value of scalarsIn(nodeAt(doc, 'metadata', 'annotations'))) {
    if (!isNumber(value) || !goFloat(Number(canonicalText(value))).includes('e')) continue;
    const message = 'after a JSON patch, kustomize would write this annotation as a number with an exponent';
    build.warn({ code: 'kept', message, place: value, hint: 'Put it in quotes.', field: 'annotations' });
  }
}

function warnOfCopiedAnnotations(build: BuildContext, operations: readonly Operation[]): void {
  for (const { from, path, node } of operations) {
    if (from === '/metadata' || from === '/metadata/annotations')
      warnOfCopiedState(
        build,
        node,
        path.split('/').findLast((step) => !/^(-|\d+)$/.test(step)),
      );
  }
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
  build.expect(listNode(literal.map(({ value }) => value)), targets.length, place);
  for (const target of targets) {
    const operations =
      settings.substitute && !optsOut(target.doc)
        ? readOperations(list.map((item) => fillOperation(build, item, target.id)))
        : literal;
    if (remembers) target.remember();
    if (target.hasBuildState) warnOfCopiedAnnotations(build, operations);
    const isSecret = isSecretKind(target.doc);
    scope.write(set, target, { step: 'patch', place }, (draft) => {
      draft.doc = applyOperations(target.docWithAnnotations, operations, {
        name: showIdentity(target.id),
        // A later operation may copy the value, so it is secret from now on.
        admit: (value, steps) => draft.admit(isSecret ? markedForPath(steps, value) : value, steps.length),
      });
      warnOfLargeNumbers(build, draft.doc);
      draft.passThroughJson();
      draft.setPairsAnew('annotations');
    });
    if (operations.some(replacesAnnotations)) loseOrigin(target);
  }
}
