import { groupBy } from '../../collections/groups.js';
import { type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { directiveOf } from './directive.js';
import { identityIn, type KeyedList, type MergeItem } from './keyed-list.js';

/**
 * Merges a list in which several items have one key, and keeps each where it is. Two ports are told apart by their
 * names. A change that does not tell which it means is for all of them.
 */
export function mergeKeepingRepeats(list: KeyedList, merge: MergeItem): Node[] {
  const { items, changes, keys } = list;
  const id = (item: Node): string => identityIn(list, item);
  const nameOf = (item: Node): string => (keys.includes('name') ? '' : textOf(nodeAt(item, 'name')));
  const [itemsById, changesById] = [groupBy(items, id), groupBy(changes, id)];
  const unused = new Set(changes);
  const changeFor = (item: Node): Node | undefined => {
    const [alike, candidates] = [itemsById.get(id(item)) as Node[], changesById.get(id(item)) ?? []];
    if (alike.length === 1 && candidates.length === 1) return candidates[0];
    const nameless = candidates.filter((change) => !nameOf(change));
    const namesake = candidates.find((change) => nameOf(change) && nameOf(change) === nameOf(item));
    return namesake ?? nameless[Math.min(alike.indexOf(item), nameless.length - 1)];
  };
  const kept = items.map((item) => {
    const change = changeFor(item);
    if (change) unused.delete(change);
    return merge(item, change);
  });
  const added = [...unused]
    .filter((change) => directiveOf(change) !== 'delete')
    .map((change) => merge(undefined, change));
  return [...added, ...kept].filter((item) => item !== undefined);
}
