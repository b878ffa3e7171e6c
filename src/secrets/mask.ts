/** What reports and previews show in the place of a secret. They look at the mark on a value, and at nothing else. */
import { HIDDEN } from '../diagnostics/place.js';
import { type Node, scalarNode, textOf } from '../yaml/tree.js';

function hidesKey(value: Node | undefined): boolean {
  return value?.kind === 'scalar' && value.secret === 'entry';
}

/** The same tree, with each secret replaced. */
export function hide<T extends Node>(node: T): T {
  if (node.kind === 'scalar') return (node.secret ? scalarNode({ text: HIDDEN, place: node }) : node) as T;
  if (node.kind === 'list' || !node.values.some(hidesKey)) return node.map(hide) as T;
  let count = 0;
  const keys = node.keys.map((key, index) => (hidesKey(node.values[index]) ? `(hidden key ${++count})` : key));
  return node.withEntries(keys, node.values.map(hide)) as T;
}

/** A scalar's text, for a heading or a message. */
export function shownText(node: Node | undefined): string {
  return node?.kind === 'scalar' && node.secret ? HIDDEN : textOf(node);
}

/** A map's key, given the values that it has or had. */
export function shownKey(key: string, ...values: (Node | undefined)[]): string {
  return values.some(hidesKey) ? HIDDEN : key;
}
