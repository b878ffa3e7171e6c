/** Writes what an edit adds, in the style of the file that it goes into. */
import { writeJson } from '../../yaml/json.js';
import type { Node } from '../../yaml/tree.js';
import { blockValue, inlineScalar, inlineString } from '../../yaml/write-scalar.js';

export interface Style {
  /** How far a map, and a list's dash, stand to the right of their key, and an item to the right of its dash. */
  readonly map: number;
  readonly list: number;
  readonly item: number;
  readonly lineEnd: string;
  readonly isJson: boolean;
  /** Text of several lines goes on one, in quotes. A block would take in some of the lines that may follow it. */
  readonly isCautious?: boolean;
}

export function flowValue(node: Node, style: Style): string {
  if (style.isJson) return writeJson(node);
  if (node.kind === 'scalar') return inlineScalar(node, true);
  if (node.kind === 'list') return `[${node.items.map((item) => flowValue(item, style)).join(', ')}]`;
  return `{${node.keys.map((key, index) => flowEntry(key, node.values[index] as Node, style)).join(', ')}}`;
}

export function flowEntry(key: string | undefined, value: Node, style: Style): string {
  const lead = key === undefined ? '' : `${inlineString(key, style.isJson ? 'double' : 'plain', true)}: `;
  return lead + flowValue(value, style);
}

/** A pair, or without a key an item, as whole lines. */
export function blockEntry(key: string | undefined, value: Node, column: number, style: Style): string {
  const mark = key === undefined ? '-' : `${inlineString(key, 'plain', false)}:`;
  return ' '.repeat(column) + mark + afterMark(key === undefined, value, column, style);
}

/** What follows a dash or a key's colon, to the end of its last line. */
export function afterMark(isItem: boolean, value: Node, column: number, style: Style): string {
  const { lineEnd } = style;
  const gap = ' '.repeat(isItem ? style.item - 1 : 1);
  if (value.kind === 'scalar') {
    if (!value.text.includes('\n') || style.isCautious) return gap + inlineScalar(value, false) + lineEnd;
    return blockValue(value.with({ style: 'literal' }), ' '.repeat(column + 2)).replaceAll('\n', lineEnd);
  }
  const inner = column + style[isItem ? 'item' : value.kind];
  const lines = blockEntries(value, inner, style);
  if (!lines || value.flow) return gap + flowValue(value, style) + lineEnd;
  return isItem ? lines.slice(column + 1) : lineEnd + lines;
}

export function blockEntries(node: Node, column: number, style: Style): string {
  return childrenOf(node)
    .map(([key, value]) => blockEntry(key, value, column, style))
    .join('');
}

export function childrenOf(node: Node): [key: string | undefined, value: Node][] {
  return node.kind === 'map' ? node.entries() : node.kind === 'list' ? node.items.map((item) => [undefined, item]) : [];
}
