import { groupBy } from '../../collections/groups.js';
import type { Node } from '../../yaml/tree.js';
import { directiveOf } from './directive.js';
import { identityIn, KEY_DEFAULTS, type KeyedList, skipChange } from './keyed-list.js';

/**
 * The identities that a list with several keys has after a patch: the new ones first, and the others as they were.
 *
 * kustomize confuses an item that lacks a later key with each item that has the same first key. Where they are one
 * thing, such as port 80 and port 80/TCP, kustard follows it. Where they are two, such as 53 and 53/UDP, both stay.
 */
export function orderBySeveralKeys(list: KeyedList): string[] {
  const { items, changes, isNew, field, keyOf, context } = list;
  const [primary, ...others] = list.keys as [string, ...string[]];
  const id = (item: Node): string => identityIn(list, item);
  const isPartial = (item: Node): boolean => others.some((key) => !keyOf(item, key));
  const areConfused = (a: Node, b: Node): boolean =>
    id(a) !== id(b) && others.every((key) => !keyOf(a, key) || !keyOf(b, key) || keyOf(a, key) === keyOf(b, key));
  const areOneThing = (a: Node, b: Node): boolean =>
    others.every(
      (key) =>
        !KEY_DEFAULTS.has(key) || (keyOf(a, key) || KEY_DEFAULTS.get(key)) === (keyOf(b, key) || KEY_DEFAULTS.get(key)),
    );
  const keep = (item: Node): void =>
    context.warn({
      code: 'kept',
      message: `${field} has ${primary} ${keyOf(item, primary)} for two protocols; kustomize would lose one`,
      place: item,
      field,
    });

  const listed = isNew ? changes : items;
  const listedByPrimary = groupBy(listed, (item) => keyOf(item, primary));
  const dropped = new Set<string>();
  for (const group of listedByPrimary.values()) {
    for (const [index, item] of group.entries()) {
      for (const earlier of isPartial(item) ? group.slice(0, index) : []) {
        if (!areConfused(earlier, item)) continue;
        if (areOneThing(earlier, item)) dropped.add(id(earlier));
        else keep(earlier);
      }
    }
  }
  // An identity that is repeated stands where it came last.
  const staying = [...new Set(listed.map(id).reverse())].reverse().filter((one) => !dropped.has(one));
  if (isNew) return staying;

  const known = new Set(items.map(id));
  const changesByPrimary = groupBy(changes, (change) => keyOf(change, primary));
  const deleted = new Set(changes.filter((change) => directiveOf(change) === 'delete').map(id));
  const fresh = new Set<string>();
  for (const change of changes) {
    const confusedIn = (groups: Map<string, Node[]>): Node[] =>
      groups.get(keyOf(change, primary))?.filter((other) => areConfused(change, other)) ?? [];
    const [ofObject, ofPatch] = [confusedIn(listedByPrimary), confusedIn(changesByPrimary)];
    const isFresh = !known.has(id(change));
    if (isFresh && ofObject.some((item) => areOneThing(change, item) && !deleted.has(id(item)))) {
      skipChange(
        list,
        change,
        `is ignored, because only one of it and the object's item has ${others.join(' and ')}`,
        'port-protocol',
      );
      continue;
    }
    const isLost = isPartial(change) ? ofObject.length + ofPatch.length > 0 : isFresh && ofObject.length > 0;
    if (isLost && !deleted.has(id(change))) keep(change);
    if (isFresh) fresh.add(id(change));
  }
  return [...fresh, ...staying];
}
