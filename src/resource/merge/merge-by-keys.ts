import { groupBy } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { sameValue } from '../../yaml/equal.js';
import { isNull, type MapNode, type Node, nodeAt } from '../../yaml/tree.js';
import { DIRECTIVE, directiveOf } from './directive.js';
import { identityIn, type KeyedList, skipChange } from './keyed-list.js';
import { orderBySeveralKeys } from './several-keys.js';

type MergeItem = (item: Node | undefined, change: Node | undefined) => Node | undefined;

/** Merges each of a patch's items into the item that has its keys. With one key in use, the patch's items come first. */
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
    context.warn(
      'kept',
      `an item of ${field} lacks ${primary}; kustomize would drop others when it is patched`,
      keyless,
    );
  }
  if (keylessChange) return changes.filter(isFilled);

  const isUsed = (key: string): boolean => [items, changes].some((all) => all.some((item) => keyOf(item, key)));
  const keys = given.keys.filter((key) => key === primary || isUsed(key));
  const list = { ...given, keys, items: items.filter((item) => !isKeyless(item)) };
  const itemsById = groupBy(list.items, (item) => identityIn(list, item));
  const changesById = groupBy(changes, (item) => identityIn(list, item));
  const order = keys.length > 1 ? orderBySeveralKeys(list) : new Set([...changesById.keys(), ...itemsById.keys()]);
  const merged = Array.from(order, (id) => mergeAlike(list, itemsById.get(id) ?? [], changesById.get(id) ?? [], merge));
  return [...merged.filter((item) => item !== undefined), ...keylessItems.filter(isFilled)];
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
      skipChange(list, change, `is added in place of deleting anything, because it lacks one of ${keys.join(' and ')}`);
      return merge(undefined, (change as MapNode).delete(DIRECTIVE));
    }
    if (!item || isWhole(item)) return undefined;
    skipChange(list, change, `deletes nothing unless both it and the item have ${keys.join(' and ')}`);
    return item;
  }
  if (isNew && second) return lastOf(list, changes);
  if (items.length > 1) {
    if (!change) return lastOf(list, items);
    skipChange(list, change, 'is ignored, because the object has that item twice');
    return items.at(-1);
  }
  if (second && !sameValue(second, change)) skipChange(list, second, 'repeats an earlier one, and is ignored');
  if (item && change && directive === 'replace') {
    skipChange(list, change, 'is ignored, because $patch: replace does not work on one item');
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
    context.warn('skipped', message, last);
  }
  return last;
}
