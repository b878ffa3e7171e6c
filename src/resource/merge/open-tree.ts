import type { ListNode, MapNode, Node } from '../../yaml/tree.js';

/** A value in a tree that is being edited: as it was, or opened for change. */
export type Editable = Node | OpenMap | OpenList;

/** A map that many edits can change in place. A tree's own map is copied whole by each. */
export class OpenMap {
  readonly kind = 'open map';
  readonly entries: Map<string, Editable>;

  constructor(readonly original: MapNode) {
    this.entries = new Map(original.entries());
  }
}

export class OpenList {
  readonly kind = 'open list';
  readonly items: Editable[];

  constructor(readonly original: ListNode) {
    this.items = [...original.items];
  }
}

/** A map or a list, ready for change. A single value has nothing to open. */
export function opened(value: Editable | undefined): OpenMap | OpenList | undefined {
  if (value?.kind === 'map') return new OpenMap(value);
  if (value?.kind === 'list') return new OpenList(value);
  return value?.kind === 'scalar' ? undefined : value;
}

/** The tree as it is now. What did not change is the very node that it was. */
export function closed(value: Editable): Node {
  if (value.kind === 'open list') {
    const { original } = value;
    const items = value.items.map(closed);
    return items.length === original.items.length
      ? original.map((_, index) => items[index] as Node)
      : original.withItems(items);
  }
  if (value.kind !== 'open map') return value;
  const { original, entries } = value;
  const keys = [...entries.keys()];
  const hasSameKeys = keys.length === original.keys.length && keys.every((key, index) => key === original.keys[index]);
  if (hasSameKeys) return original.map((_, key) => closed(entries.get(key) as Editable));
  return original.withEntries(keys, Array.from(entries.values(), closed));
}
