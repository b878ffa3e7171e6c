import { compareText } from '../../collections/compare-text.js';
import { KustardError } from '../../diagnostics/error.js';
import { showPlace } from '../../diagnostics/place.js';
import type { Shape } from '../../kubernetes/merging/shape.js';
import { patchedInBrackets } from '../../quirks/brackets.js';
import { isWrittenNull, passedByPatch, patchedOver } from '../../quirks/typing.js';
import { isNull, itemsOf, type ListNode, type MapNode, type Node, type Scalar, textOf } from '../../yaml/tree.js';
import type { MergeContext, MergeValue } from './context.js';
import { DIRECTIVE, directiveOf, isListDirective, warnOfStrayDirective } from './directive.js';
import { applyKubectlDirective, isKubectlDirective } from './kubectl-directives.js';
import { mergeList } from './merge-list.js';
import { patchUnkeyedList } from './unkeyed-list.js';

const KINDS = { map: 'a map', list: 'a list', scalar: 'a single value' };

/**
 * Applies a strategic merge patch as kustomize does, which is not quite as Kubernetes does. The whole object is
 * visited, not only what the patch names: a key without a value leaves, wherever it is.
 * Nothing comes back when the patch deletes the object.
 */
export function strategicMerge(doc: MapNode, patch: MapNode, context: MergeContext): MapNode | undefined {
  const keepsBlanks = context.repairs('empty-keys');
  const leaves = (node: Node): boolean => !keepsBlanks && isBlank(node);

  const merge: MergeValue = (found, change, shape, field) => {
    if (isNull(change)) return undefined;
    const value = isWrittenNull(found) ? undefined : found;
    const either = value ?? change;
    if (!either) return leaves(found as Node) ? undefined : found;
    if (change && change.kind !== either.kind) {
      const where = either.source ? ` at ${showPlace(either)}` : '';
      throw new KustardError(
        `the patch gives ${field} ${KINDS[change.kind]}, but it is ${KINDS[either.kind]}${where}`,
        change,
      );
    }
    if (either.kind === 'scalar') return mergeScalar(value as Scalar | undefined, change as Scalar | undefined);
    const merged = mergeCollection(value, change, shape, field);
    return merged && value && change ? patchedInBrackets(merged, value, change) : merged;
  };

  /** One of the two is there, and both are of one kind. */
  const mergeCollection: MergeValue = (value, change, shape, field) => {
    if (change?.kind === 'map') return mergeMapAsKubectl(value as MapNode | undefined, change, shape);
    if (value?.kind === 'map') return tidyMap(value, shape);
    if (!shape?.mergeKeys)
      return change ? patchUnkeyedList(value, change as ListNode, shape, field, merge, context) : value;
    return mergeList(value as ListNode | undefined, change as ListNode | undefined, shape, field, merge, context);
  };

  function mergeScalar(value: Scalar | undefined, change: Scalar | undefined): Scalar {
    if (!value) return passedByPatch(change as Scalar);
    if (change) return context.update(value, (current) => patchedOver(current, change));
    return passedByPatch(value) === value ? value : context.update(value, passedByPatch);
  }

  function tidyField(value: Node, key: string, parent: Shape | undefined): Node | undefined {
    return merge(value, undefined, value.kind === 'scalar' ? undefined : parent?.field(key), key);
  }

  /** A quick way through a map that the patch does not name, as most are. */
  function tidyMap(map: MapNode, known: Shape | undefined): MapNode {
    const shape = known ?? typeShape(map);
    const tidy = map.map((value, key) => tidyField(value, key, shape) ?? value);
    return tidy.values.some(leaves) ? tidy.filter((value) => !leaves(value)) : tidy;
  }

  function mergeMapAsKubectl(found: MapNode | undefined, change: MapNode, shape: Shape | undefined): Node | undefined {
    const first = change.keys.find(isKubectlDirective);
    const repair = 'kubectl-directives';
    if (first && !context.repairs(repair)) {
      const message = `${first} is printed as a field, as in kustomize`;
      context.warn({ code: 'fault', message, place: change.placeOf(first), repair });
    }
    if (!first || !context.repairs(repair)) return mergeMap(found, change, shape);
    const merged = mergeMap(
      found,
      change.filter((_, key) => !isKubectlDirective(key)),
      shape,
    );
    const directives = change.entries().filter(([key]) => isKubectlDirective(key));
    return (
      merged && directives.reduce((map, [key, given]) => applyKubectlDirective(map, key, given), merged as MapNode)
    );
  }

  function mergeMap(found: MapNode | undefined, change: MapNode, known: Shape | undefined): Node | undefined {
    const directive = directiveOf(change);
    if (directive === 'delete') return undefined;
    const value = directive === 'replace' ? undefined : found;
    const changes = change.delete(DIRECTIVE);
    // An object inside another one merges by its own type.
    const shape = known ?? typeShape(found) ?? typeShape(change);
    const old = new Map(value?.entries());
    const patchField = (key: string, after: Node): Node | undefined => {
      const before = old.get(key);
      const isNested = (before ?? after).kind !== 'scalar' || after.kind !== 'scalar';
      const inner = isNested ? shape?.field(key) : undefined;
      if (value && inner?.mergeKeys && before?.kind !== 'list')
        warnOfStrayDirective(itemsOf(after).find(isListDirective), key, context);
      return merge(before, after, inner, key);
    };
    // In kustomize's order, which decides the write that a shared label keeps.
    const sorted = changes.entries().sort(([a], [b]) => compareText(a, b));
    const patched = new Map(sorted.map(([key, node]) => [key, patchField(key, node)]));
    const keys: string[] = [];
    const values: Node[] = [];
    let changed = !value;
    const put = (key: string, after: Node | undefined): void => {
      changed ||= after !== old.get(key);
      if (!after) return;
      keys.push(key);
      values.push(after);
    };
    for (const [key, before] of old) put(key, patched.has(key) ? patched.get(key) : tidyField(before, key, shape));
    for (const key of changes.keys) if (!old.has(key)) put(key, patched.get(key));
    if (!changed) return value;
    return (value?.keys.length ? value : changes).withEntries(keys, values);
  }

  function typeShape(map: MapNode | undefined): Shape | undefined {
    const kind = textOf(map?.get('kind'));
    return kind ? context.shapeOf(`${textOf(map?.get('apiVersion'))} ${kind}`) : undefined;
  }

  if (directiveOf(patch) === 'replace' && !context.repairs('patch-replace')) {
    const message = 'a patch with $patch: replace at its top changes nothing, as in kustomize';
    const hint = 'Put the directive into spec, or into each map that is to be replaced.';
    context.warn({ code: 'skipped', message, place: patch, hint, repair: 'patch-replace' });
    return doc;
  }
  return merge(doc, patch, undefined, '') as MapNode | undefined;
}

export function isBlank(node: Node): boolean {
  return isWrittenNull(node) && !(node as Scalar).text;
}
