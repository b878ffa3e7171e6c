import { remembered } from '../../collections/groups.js';
import { shownKey, shownText } from '../../secrets/mask.js';
import { type ListNode, type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';

/** A map's key, a list's index, or the item of a list whose `key` has a value. */
export type Segment = string | number | { readonly key: string; readonly value: string };
export type ValuePath = readonly Segment[];

/** The names of a list's items, if each has one of its own. Names survive the moves that patches make. */
export function itemNames(list: ListNode): string[] | undefined {
  const names = list.items.map((item) => textOf(nodeAt(item, 'name')));
  return names.every(Boolean) && new Set(names).size === names.length ? names : undefined;
}

/** Up to this size, a search is quicker than an index. */
const SMALL = 16;
const indexes = new WeakMap<Node, Map<string, Node>>();

/** A map's values by their keys, or a list's items by their names. A report may ask for every one of them. */
function indexOf(node: MapNode | ListNode): Map<string, Node> {
  const entries = (): [string, Node][] =>
    node.kind === 'map' ? node.entries() : node.items.map((item) => [textOf(nodeAt(item, 'name')), item]);
  return remembered(indexes, node, () => new Map(entries().reverse()));
}

export function childAt(node: Node | undefined, segment: Segment): Node | undefined {
  if (typeof segment === 'string')
    return node?.kind === 'map' && node.keys.length > SMALL ? indexOf(node).get(segment) : nodeAt(node, segment);
  if (node?.kind !== 'list') return undefined;
  if (typeof segment === 'number') return node.items[segment];
  if (segment.key === 'name' && node.items.length > SMALL) return indexOf(node).get(segment.value);
  return node.items.find((item) => textOf(nodeAt(item, segment.key)) === segment.value);
}

export function valueAt(node: Node | undefined, path: ValuePath): Node | undefined {
  return path.reduce(childAt, node);
}

/** A path as `findField` reads it back. Keys and names that are secret in one of the `roots` are hidden. */
export function showPath(path: ValuePath, ...roots: (Node | undefined)[]): string {
  const bracketed = (text: string): string => (/^[\w./:@-]+$/.test(text) ? text : JSON.stringify(text));
  let nodes = roots;
  const segments = path.map((segment) => {
    nodes = nodes.map((node) => childAt(node, segment));
    if (typeof segment === 'number') return `[${segment}]`;
    if (typeof segment !== 'string') {
      const shown = nodes.map((item) => item && shownText(nodeAt(item, segment.key)));
      return `[${segment.key}=${bracketed(shown.find((text) => text && text !== segment.value) ?? segment.value)}]`;
    }
    const key = shownKey(segment, ...nodes);
    return /^[\w-]+$/.test(key) ? `.${key}` : `[${bracketed(key)}]`;
  });
  return segments.join('').replace(/^\./, '');
}
