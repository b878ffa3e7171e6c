import { addTo } from '../../collections/groups.js';
import { sameValue } from '../../yaml/equal.js';
import { writeJson } from '../../yaml/json.js';
import { type ListNode, type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';

/**
 * What a program printed, made of the nodes that it was sent wherever it left them alone. So those keep their style,
 * their place and their name links, and maps keep their order.
 */
export function reconcile(before: Node | undefined, after: Node): Node {
  if (before?.kind === 'map' && after.kind === 'map') return reconcileMap(before, after);
  if (before?.kind === 'list' && after.kind === 'list') return reconcileList(before, after);
  if (before?.kind !== 'scalar' || after.kind !== 'scalar') return after;
  if (sameValue(before, after)) return before;
  const keepsQuotes = before.type === 'string' && after.type === 'string' && before.style !== 'plain';
  return after.with({ style: keepsQuotes ? before.style : after.style, secret: before.secret });
}

function reconcileMap(before: MapNode, after: MapNode): MapNode {
  const printed = new Map(after.entries());
  if (printed.size === before.keys.length && before.keys.every((key) => printed.has(key))) {
    return before.map((value, key) => reconcile(value, printed.get(key) as Node));
  }
  const sent = new Map(before.entries());
  const keys = [...before.keys.filter((key) => printed.has(key)), ...after.keys.filter((key) => !sent.has(key))];
  const values = keys.map((key) => reconcile(sent.get(key), printed.get(key) as Node));
  return before.withEntries(keys, values);
}

/** Items may have moved. Each is paired with an equal one, else with one of its name, else with the one in its place. */
function reconcileList(before: ListNode, after: ListNode): ListNode {
  if (sameValue(before, after)) return before;
  const partners: (number | undefined)[] = after.items.map(() => undefined);
  const taken = new Set<number>();
  const keyings: ((item: Node, index: number) => string)[] = [
    (item) => writeJson(item, { sortKeys: true }),
    (item) => textOf(nodeAt(item, 'name')),
    (_, index) => String(index),
  ];
  for (const keyOf of keyings) {
    const free = new Map<string, number[]>();
    for (const [index, item] of [...before.items.entries()].reverse()) {
      if (!taken.has(index)) addTo(free, keyOf(item, index), index);
    }
    free.delete('');
    for (const [index, item] of after.items.entries()) {
      const partner = partners[index] ?? free.get(keyOf(item, index))?.pop();
      partners[index] = partner;
      if (partner !== undefined) taken.add(partner);
    }
  }
  return before.withItems(after.items.map((item, index) => reconcile(before.items[partners[index] ?? -1], item)));
}
