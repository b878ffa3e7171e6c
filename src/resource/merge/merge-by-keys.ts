import { groupBy } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { sameValue } from '../../yaml/equal.js';
import { isNull, type MapNode, type Node, nodeAt } from '../../yaml/tree.js';
import { DIRECTIVE, directiveOf } from './directive.js';
import { identityIn, type KeyedList, type MergeItem, skipChange } from './keyed-list.js';
import { afterTheirReferences, inPatchOrder, warnOfOrder } from './order.js';
import { mergeKeepingRepeats } from './repeated-items.js';
import { orderBySeveralKeys } from './several-keys.js';

/** Merges each of a patch's items into the item that has its keys.  */
export function mergeByKeys(given: KeyedList, merge: MergeItem): Node[] {
  const { items, changes, field, keyOf, context } = given;
  const primary = given.keys[0] as string;
  const isKeyless = (item: Node): boolean => !keyOf(item, primary);
  const [keylessChange, keylessItems] = [changes.find(isKeyless), items.filter(isKeyless)];
  if (keylessChange && items.length > 0) {
    const hint = `Give it ${primary}, or replace the whole list with a JSON patch.`;
    throw new KustardError(
      `an item of ${field} in the patch lacks ${primary}, which identifies it`,
      keylessChange,
      hint,
    );
  }
  const keyless = keylessChange ?? keylessItems[0];
  if (keyless && (items.length + changes.length > 1 || (keylessChange && !given.isNew))) {
    const message = `an item of ${field} lacks ${primary}; kustomize would drop others when it is patched`;
    context.warn({ code: 'kept', message, place: keyless, field });
  }
  if (keylessChange) return changes.filter(isFilled);

  const isUsed = (key: string): boolean => [items, changes].some((all) => all.some((item) => keyOf(item, key)));
  const keys = given.keys.filter((key) => key === primary || isUsed(key));
  const list = { ...given, keys, items: items.filter((item) => !isKeyless(item)) };
  const merged = [...mergeKeyed(list, merge), ...keylessItems.filter(isFilled)];
  if (changes.length === 0 || given.isNew) return merged;
  if (context.repairs('list-order')) return field === 'env' ? afterTheirReferences(merged, list) : merged;
  warnOfOrder(merged, list);
  return merged;
}

function mergeKeyed(list: KeyedList, merge: MergeItem): Node[] {
  const { items, changes, keys, context } = list;
  const itemsById = groupBy(items, (item) => identityIn(list, item));
  const changesById = groupBy(changes, (item) => identityIn(list, item));
  const mergeOne: MergeItem = (item, change) => mergeAlike(list, item ? [item] : [], change ? [change] : [], merge);
  if (itemsById.size + changesById.size < items.length + changes.length && context.repairs('repeated-items'))
    return mergeKeepingRepeats(list, mergeOne);
  // With one key in use, kustomize puts the patch's items first.
  let order: Iterable<string> =
    keys.length > 1 ? orderBySeveralKeys(list) : new Set([...changesById.keys(), ...itemsById.keys()]);
  if (changes.length > 0 && context.repairs('list-order')) {
    const present = new Set(order);
    const staying = [...changesById].filter(([, [change]]) => directiveOf(change) !== 'delete').map(([id]) => id);
    order = new Set([...inPatchOrder(staying, [...itemsById.keys()]).filter((id) => present.has(id)), ...present]);
  }
  const merged = Array.from(order, (id) => mergeAlike(list, itemsById.get(id) ?? [], changesById.get(id) ?? [], merge));
  return merged.filter((item) => item !== undefined);
}

function isFilled(item: Node): boolean {
  return item.kind === 'map' ? item.keys.length > 0 : !isNull(item);
}

/** What is left of the items and the changes that have one identity. There is seldom more than one of each. */
function mergeAlike(
  list: KeyedList,
  items: readonly Node[],
  changes: readonly Node[],
  merge: MergeItem,
): Node | undefined {
  const { keys, keyOf, isNew } = list;
  const [item, change, second] = [items[0], changes[0], changes[1]];
  const directive = directiveOf(change);
  if (change && directive === 'delete') {
    const isWhole = (one: Node): boolean => keys.every((key) => keyOf(one, key));
    if (isNew && !isWhole(change)) {
      skipChange(
        list,
        change,
        `is added in place of deleting anything, because it lacks one of ${keys.join(' and ')}`,
        'port-protocol',
      );
      return merge(undefined, (change as MapNode).delete(DIRECTIVE));
    }
    if (!item || isWhole(item)) return undefined;
    skipChange(list, change, `deletes nothing unless both it and the item have ${keys.join(' and ')}`, 'port-protocol');
    return item;
  }
  if (isNew && second) return lastOf(list, changes);
  if (items.length > 1) {
    if (!change) return lastOf(list, items);
    skipChange(list, change, 'is ignored, because the object has that item twice', 'repeated-items');
    return items.at(-1);
  }
  if (second && !sameValue(second, change)) skipChange(list, second, 'repeats an earlier one, and is ignored');
  if (item && change && directive === 'replace' && !list.context.repairs('patch-replace')) {
    skipChange(list, change, 'is ignored, because $patch: replace does not work on one item', 'patch-replace');
    return item;
  }
  // The keys only say which item is meant, so a tracked name in them stays.
  return keys.reduce(
    (merged, key) => {
      const old = nodeAt(item, key);
      return merged?.kind === 'map' && old?.kind === 'scalar' && old.links ? merged.set(key, old) : merged;
    },
    merge(item, change),
  );
}

function lastOf({ field, keys, context }: KeyedList, repeats: readonly Node[]): Node {
  const last = repeats.at(-1) as Node;
  if (repeats.some((item) => !sameValue(item, last))) {
    const message = `${field} has two items with the same ${keys.join(' and ')}, and a patch leaves only the last`;
    context.warn({ code: 'skipped', message, place: last, repair: 'repeated-items' });
  }
  return last;
}
