import type { ListNode, MapNode, Node } from './tree.js';
import { blockValue, inlineScalar, inlineString } from './write-scalar.js';

/** Readers look no further than this many bytes for the colon of a key that has no `?` before it. */
const LONGEST_KEY = 1000;
const LONGEST_REMEMBERED = 40;
const MOST_REMEMBERED = 10_000;

/** Writes each node as it was read, as far as that keeps its meaning for every reader. */
export function writeDocuments(nodes: readonly Node[]): string {
  const writer = new Writer();
  return nodes.map((node) => writer.document(node)).join('---\n');
}

class Writer {
  private parts: string[] = [];
  private keepFlow = true;
  // The same few plain keys and words come again and again. Each is checked and put together once.
  private readonly keys = new Map<string, string>();
  private readonly words = new Map<string, string>();
  private readonly margins = [''];

  document(node: Node): string {
    if (node.kind === 'scalar') return `${inlineScalar(node, false)}\n`;
    if (isEmpty(node)) return `${flow(node)}\n`;
    // Kubernetes takes a stream that starts with a brace for JSON, so such a document is written in blocks throughout.
    this.keepFlow = !node.flow;
    this.parts = [];
    if (node.kind === 'map') this.map(node, 0, '');
    else this.list(node, 0, '');
    return this.parts.join('');
  }

  private margin(depth: number): string {
    while (this.margins.length <= depth) this.margins.push('  '.repeat(this.margins.length));
    return this.margins[depth] as string;
  }

  /** `lead` stands before the first entry, which may share its line with a dash. */
  private map(map: MapNode, depth: number, lead: string): void {
    const { keys, values, quotedKeys } = map;
    const margin = this.margin(depth);
    const inner = this.margin(depth + 1);
    for (let index = 0; index < keys.length; index++) {
      const known = quotedKeys ? undefined : this.keys.get(keys[index] as string);
      this.parts.push(index === 0 ? lead : margin, known ?? this.key(map, index, margin));
      const value = values[index] as Node;
      if (this.leaf(value, inner)) continue;
      this.parts.push('\n');
      if (value.kind === 'map') this.map(value, depth + 1, inner);
      else if (value.kind === 'list') this.list(value, depth, margin);
    }
  }

  private key(map: MapNode, index: number, margin: string): string {
    const key = keyText(map, index, false);
    if (isTooLong(key)) return `? ${key}\n${margin}:`;
    return map.quotedKeys ? `${key}:` : remember(this.keys, map.keys[index] as string, `${key}:`);
  }

  private list({ items }: ListNode, depth: number, lead: string): void {
    const margin = this.margin(depth);
    const inner = this.margin(depth + 1);
    for (let index = 0; index < items.length; index++) {
      this.parts.push(index === 0 ? lead : margin, '-');
      const item = items[index] as Node;
      if (this.leaf(item, inner)) continue;
      if (item.kind === 'map') this.map(item, depth + 1, ' ');
      else if (item.kind === 'list') this.list(item, depth + 1, ' ');
    }
  }

  /** Writes a node unless it is a block map or list, and tells whether it did. */
  private leaf(node: Node, margin: string): boolean {
    if (node.kind === 'scalar') {
      const { text } = node;
      const isWord = node.style === 'plain' && node.type === 'string' && text.length <= LONGEST_REMEMBERED;
      let line = isWord ? this.words.get(text) : undefined;
      if (line === undefined) {
        line = blockValue(node, margin);
        if (isWord && !text.includes('\n')) remember(this.words, text, line);
      }
      this.parts.push(line);
      return true;
    }
    const text = (node.flow && this.keepFlow) || isEmpty(node) ? flow(node) : undefined;
    if (text) this.parts.push(` ${text}\n`);
    return text !== undefined;
  }
}

function remember(known: Map<string, string>, text: string, written: string): string {
  if (known.size < MOST_REMEMBERED) known.set(text, written);
  return written;
}

/** Gives nothing for a node that holds a block scalar, whose style wins over the brackets around it. */
function flow(node: Node): string | undefined {
  if (node.kind === 'scalar') {
    const isBlock = node.type === 'string' && (node.style === 'literal' || node.style === 'folded');
    return isBlock ? undefined : inlineScalar(node, true);
  }
  const entries: string[] = [];
  for (const child of node.kind === 'map' ? node.values : node.items) {
    const text = flow(child);
    if (text === undefined) return undefined;
    const key = node.kind === 'map' && keyText(node, entries.length, true);
    entries.push(key ? `${isTooLong(key) ? '? ' : ''}${key}: ${text}` : text);
  }
  return node.kind === 'map' ? `{${entries.join(', ')}}` : `[${entries.join(', ')}]`;
}

function keyText({ keys, quotedKeys }: MapNode, index: number, inFlow: boolean): string {
  const key = keys[index] as string;
  return inlineString(key, quotedKeys?.get(key) ?? 'plain', inFlow);
}

function isEmpty(node: MapNode | ListNode): boolean {
  return (node.kind === 'map' ? node.keys : node.items).length === 0;
}

function isTooLong(key: string): boolean {
  return key.length > LONGEST_KEY / 3 && Buffer.byteLength(key) > LONGEST_KEY;
}
