import { diffArrays } from 'diff';
import { sameValue } from '../../yaml/equal.js';
import { ListNode, type MapNode, type Node, nodeAt } from '../../yaml/tree.js';
import { itemNames, type ValuePath } from './paths.js';

/** A field that was added has no `before`, and one that was removed no `after`. */
export interface FieldChange {
  readonly path: ValuePath;
  readonly before: Node | undefined;
  readonly after: Node | undefined;
  /** Set when a list's items only moved. The values are then lists of their names. */
  readonly reordered?: boolean;
}

/** Whether two nodes count as the same. It is asked about whole maps and lists too. */
export type Sameness = (before: Node, after: Node) => boolean;

/** Past this many edits, aligning costs more than it tells. */
export const MOST_EDITS = 1000;

/** The smallest fields in which two values differ. By default, quotes and key order are no difference. */
export function fieldChanges(
  before: Node | undefined,
  after: Node | undefined,
  path: ValuePath = [],
  same: Sameness = sameValue,
): FieldChange[] {
  if (before === after || (before && after && same(before, after))) return [];
  if (before?.kind === 'map' && after?.kind === 'map') return mapChanges(before, after, path, same);
  if (before?.kind === 'list' && after?.kind === 'list') return listChanges(before, after, path, same);
  return [{ path, before, after }];
}

function mapChanges(before: MapNode, after: MapNode, path: ValuePath, same: Sameness): FieldChange[] {
  // The versions of one object share most of their entries.
  const rest = (map: MapNode): Map<string, Node> => {
    const entries = new Map<string, Node>();
    map.keys.forEach((key, at) => {
      if (before.keys[at] !== after.keys[at] || before.values[at] !== after.values[at])
        entries.set(key, map.values[at] as Node);
    });
    return entries;
  };
  const [old, now] = [rest(before), rest(after)];
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((key) =>
    fieldChanges(old.get(key), now.get(key), [...path, key], same),
  );
}

function listChanges(before: ListNode, after: ListNode, path: ValuePath, same: Sameness): FieldChange[] {
  const [oldNames, newNames] = [itemNames(before), itemNames(after)];
  if (!oldNames || !newNames) {
    return alignItems(before.items, after.items).flatMap(([index, old, now]) =>
      fieldChanges(old, now, [...path, index], same),
    );
  }
  const old = new Map(oldNames.map((name, index) => [name, before.items[index]]));
  const now = new Map(newNames.map((name, index) => [name, after.items[index]]));
  const changes = [...new Set([...newNames, ...oldNames])].flatMap((value) =>
    fieldChanges(old.get(value), now.get(value), [...path, { key: 'name', value }], same),
  );
  const [stayed, stays] = [oldNames.filter((name) => now.has(name)), newNames.filter((name) => old.has(name))];
  if (stayed.every((name, index) => name === stays[index])) return changes;
  const order = (list: ListNode, names: string[], items: typeof old): Node =>
    new ListNode(
      names.flatMap((name) => nodeAt(items.get(name), 'name') ?? []),
      list.source,
      list.offset,
      true,
    );
  return [...changes, { path, before: order(before, stayed, old), after: order(after, stays, now), reordered: true }];
}

type ItemPair = [index: number, before: Node | undefined, after: Node | undefined];

/** Pairs equal items, then what lies between them in order. The index is the new one, where there is one. */
function alignItems(before: readonly Node[], after: readonly Node[]): ItemPair[] {
  const runs = diffArrays([...before], [...after], { comparator: sameValue, maxEditLength: MOST_EDITS }) ?? [];
  const pairs: ItemPair[] = [];
  let [from, to] = [0, 0];
  const pairUpTo = (fromEnd: number, toEnd: number): void => {
    while (from < fromEnd || to < toEnd) {
      pairs.push([
        to < toEnd ? to : from,
        from < fromEnd ? before[from++] : undefined,
        to < toEnd ? after[to++] : undefined,
      ]);
    }
  };
  let [fromEnd, toEnd] = [0, 0];
  for (const { added, removed, count } of runs) {
    if (!added && !removed) pairUpTo(fromEnd, toEnd);
    if (!added) fromEnd += count;
    if (!removed) toEnd += count;
    if (!added && !removed) pairUpTo(fromEnd, toEnd);
  }
  pairUpTo(before.length, after.length);
  return pairs;
}
