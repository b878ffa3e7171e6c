import type { Shape } from '../../kubernetes/merging/shape.js';
import { sameValue } from '../../yaml/equal.js';
import { itemsOf, type ListNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { MergeContext, MergeValue } from './context.js';
import { DIRECTIVE, isListDirective } from './directive.js';

const nameOf = (item: Node): string => textOf(nodeAt(item, 'name'));
/** Here an unknown directive is data, as it is to kustomize. */
const says = (item: Node, directive: string): boolean => textOf(nodeAt(item, DIRECTIVE)) === directive;

/** A patch replaces a list without merge keys, unless a repair lets it delete from it. */
export function patchUnkeyedList(
  list: Node | undefined,
  patch: ListNode,
  shape: Shape | undefined,
  field: string,
  merge: MergeValue,
  context: MergeContext,
): Node | undefined {
  if (shape?.newerMergeKeys && dropsItems(list, patch, shape.newerMergeKeys)) {
    const message = `the patch replaces all of ${field}, and drops the items that it does not name, as in kustomize`;
    context.warn({ code: 'fault', message, place: patch, repair: 'merge-keys' });
  }
  const marked = patch.items.find((item) => says(item, 'delete')) ?? patch.items.find((item) => says(item, 'replace'));
  if (!marked) return patch;
  const repair = says(marked, 'delete') ? 'patch-delete' : 'patch-replace';
  if (!context.repairs(repair)) {
    const message = `${field} has no merge key, so the patch replaces all of it and $patch is printed, as in kustomize`;
    context.warn({ code: 'fault', message, place: marked, repair });
    return patch;
  }
  if (repair === 'patch-delete') return isListDirective(marked) ? undefined : deleteFrom(list, patch, field, merge);
  const items = patch.items.filter((item) => !isListDirective(item));
  return patch.withItems(items.map((item) => (item.kind === 'map' ? item.delete(DIRECTIVE) : item)));
}

/** A patch that deletes an item means to keep the others. Its other items merge by name, or else are added. */
function deleteFrom(list: Node | undefined, patch: ListNode, field: string, merge: MergeValue): ListNode {
  const deletions = patch.items.filter((item) => says(item, 'delete'));
  const changes = new Set(patch.items.filter((item) => !says(item, 'delete')));
  const byName = new Map(Array.from(changes, (change) => [nameOf(change), change]));
  const items = itemsOf(list)
    .filter((item) => !deletions.some((deletion) => describes(deletion, item)))
    .map((item) => {
      const change = nameOf(item) ? byName.get(nameOf(item)) : undefined;
      return change && changes.delete(change) ? (merge(item, change, undefined, field) as Node) : item;
    });
  return (list?.kind === 'list' ? list : patch).withItems([...items, ...changes]);
}

/** An item's name says which is meant. Without one, all the fields that the patch gives must be equal. */
function describes(deletion: Node, item: Node): boolean {
  if (nameOf(deletion)) return nameOf(deletion) === nameOf(item);
  const fields = deletion.kind === 'map' ? deletion.delete(DIRECTIVE).entries() : [];
  return fields.length > 0 && fields.every(([key, value]) => sameValue(value, nodeAt(item, key)));
}

/** Whether a patch that replaces a list leaves out an item that a merge would keep. An empty one means to. */
function dropsItems(list: Node | undefined, patch: ListNode, [key]: readonly string[]): boolean {
  const keyOf = (item: Node): string => textOf(key ? nodeAt(item, key) : item);
  const named = new Set(patch.items.map(keyOf));
  return named.size > 0 && itemsOf(list).some((item) => !named.has(keyOf(item)));
}
