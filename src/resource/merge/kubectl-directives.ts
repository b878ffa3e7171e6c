/** The directives of a strategic merge patch that kubectl knows and kustomize does not. */
import { KustardError } from '../../diagnostics/error.js';
import { sameValue } from '../../yaml/equal.js';
import { type MapNode, type Node, nodeAt } from '../../yaml/tree.js';
import { inPatchOrder } from './order.js';

const KUBECTL_DIRECTIVE = /^\$(retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

export function isKubectlDirective(key: string): boolean {
  return key[0] === '$' && KUBECTL_DIRECTIVE.test(key);
}

/** Applies one of them to a map into which the rest of the patch is merged. */
export function applyKubectlDirective(merged: MapNode, directive: string, given: Node): MapNode {
  if (given.kind !== 'list') throw new KustardError(`${directive} must be a list`, given);
  if (directive === '$retainKeys') {
    const retained = new Set(given.items.map((key) => (key.kind === 'scalar' ? key.text : '')));
    return merged.filter((_, key) => retained.has(key));
  }
  const field = directive.slice(directive.indexOf('/') + 1);
  const list = merged.get(field);
  if (list?.kind !== 'list') return merged;
  if (directive.startsWith('$delete')) {
    return merged.set(
      field,
      list.withItems(list.items.filter((item) => !given.items.some((one) => sameValue(one, item)))),
    );
  }
  const named = given.items.flatMap((wanted) => list.items.filter((item) => fits(wanted, item)));
  return merged.set(field, list.withItems(inPatchOrder([...new Set(named)], list.items)));
}

/** An entry of an order gives an item's keys, or a whole value. */
function fits(wanted: Node, item: Node): boolean {
  if (wanted.kind !== 'map') return sameValue(wanted, item);
  return wanted.entries().every(([key, value]) => sameValue(value, nodeAt(item, key)));
}
