import { didYouMean } from '../../diagnostics/suggest.js';
import { listFilter, listIndex } from '../../kubernetes/fields/split-path.js';
import type { Node } from '../../yaml/tree.js';
import { openKeys } from '../secrecy.js';

/** Where one part of a path leads in a list. A filter here means exactly that value. */
function itemIndex(items: readonly Node[], part: string): number {
  const filter = listFilter(part);
  if (!filter) return part === '-' ? items.length - 1 : (listIndex(part) ?? -1);
  return items.findIndex((item) => {
    const value = filter.key ? (item.kind === 'map' ? item.get(filter.key) : undefined) : item;
    return value?.kind === 'scalar' && value.text === filter.value;
  });
}

export function childAt(node: Node | undefined, part: string): Node | undefined {
  if (node?.kind === 'map') return node.get(part);
  return node?.kind === 'list' ? node.items[itemIndex(node.items, part)] : undefined;
}

/** The one node that a split field path names. Blank parts mean nothing. */
export function lookup(root: Node, path: readonly string[]): Node | undefined {
  let node: Node | undefined = root;
  for (const part of path) if (part.trim()) node = childAt(node, part.trim());
  return node;
}

/** A path that exists, with an index in the place of each list filter. */
export function withIndexes(root: Node, path: readonly string[]): string[] {
  return path.map((part, depth) => {
    const parent = lookup(root, path.slice(0, depth));
    return parent?.kind === 'list' && part.trim() ? String(itemIndex(parent.items, part.trim())) : part;
  });
}

/** Replaces the node at a path that exists. */
export function replaceAt(node: Node, path: readonly string[], value: Node): Node {
  const [part, ...rest] = path;
  if (part === undefined) return value;
  const child = replaceAt(childAt(node, part) as Node, rest, value);
  if (node.kind === 'map') return node.set(part, child);
  return node.kind === 'list' ? node.withItems(node.items.with(itemIndex(node.items, part), child)) : node;
}

/** What to suggest when the last key of a path is missing. */
export function hintForPath(root: Node, path: readonly string[]): string | undefined {
  const parent = lookup(root, path.slice(0, -1));
  return parent?.kind === 'map' ? didYouMean(path.at(-1) ?? '', openKeys(parent)) : undefined;
}
