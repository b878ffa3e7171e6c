import type { ListNode, MapNode, Node } from './tree.js';
import { blockValue, inlineScalar, inlineString } from './write-scalar.js';

/** Readers look no further than this many bytes for the colon of a key that has no `?` before it. */
const LONGEST_KEY = 1000;

/** Writes each node as it was read, as far as that keeps its meaning for every reader. */
export function writeDocuments(nodes: readonly Node[]): string {
  const writer = new Writer();
  return nodes.map((node) => writer.document(node)).join('---\n');
}

class Writer {
  private parts: string[] = [];
  private keepFlow = true;
  /** The same few keys come again and again, and are checked once. */
  private readonly plainKeys = new Map<string, string>();
  private readonly margins = [''];

  document(node: Node): string {
    if (node.kind === 'scalar') return `${inlineScalar(node, false)}\n`;
    if (isEmpty(node)) return `${this.flow(node)}\n`;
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
    const margin = this.margin(depth);
    for (let index = 0; index < map.keys.length; index++) {
      const key = this.key(map, index, false);
      this.parts.push(index === 0 ? lead : margin, isTooLong(key) ? `? ${key}\n${margin}` : key, ':');
      const value = map.values[index] as Node;
      if (this.leaf(value, depth + 1)) continue;
      this.parts.push('\n');
      if (value.kind === 'map') this.map(value, depth + 1, this.margin(depth + 1));
      else if (value.kind === 'list') this.list(value, depth, margin);
    }
  }

  private list({ items }: ListNode, depth: number, lead: string): void {
    for (let index = 0; index < items.length; index++) {
      this.parts.push(index === 0 ? lead : this.margin(depth), '-');
      const item = items[index] as Node;
      if (this.leaf(item, depth + 1)) continue;
      if (item.kind === 'map') this.map(item, depth + 1, ' ');
      else if (item.kind === 'list') this.list(item, depth + 1, ' ');
    }
  }

  /** Writes a node unless it is a block map or list, and tells whether it did. */
  private leaf(node: Node, depth: number): boolean {
    if (node.kind === 'scalar') {
      this.parts.push(blockValue(node, this.margin(depth)));
      return true;
    }
    const text = (node.flow && this.keepFlow) || isEmpty(node) ? this.flow(node) : undefined;
    if (text) this.parts.push(` ${text}\n`);
    return text !== undefined;
  }

  /** Gives nothing for a node that holds a block scalar, whose style wins over the brackets around it. */
  private flow(node: Node): string | undefined {
    if (node.kind === 'scalar') {
      const isBlock = node.type === 'string' && (node.style === 'literal' || node.style === 'folded');
      return isBlock ? undefined : inlineScalar(node, true);
    }
    const entries: string[] = [];
    for (const child of node.kind === 'map' ? node.values : node.items) {
      const text = this.flow(child);
      if (text === undefined) return undefined;
      const key = node.kind === 'map' && this.key(node, entries.length, true);
      entries.push(key ? `${isTooLong(key) ? '? ' : ''}${key}: ${text}` : text);
    }
    return node.kind === 'map' ? `{${entries.join(', ')}}` : `[${entries.join(', ')}]`;
  }

  private key(map: MapNode, index: number, inFlow: boolean): string {
    const key = map.keys[index] as string;
    const style = map.quotedKeys?.get(key);
    if (style || inFlow) return inlineString(key, style ?? 'plain', inFlow);
    let text = this.plainKeys.get(key);
    if (text === undefined) {
      text = inlineString(key, 'plain', false);
      this.plainKeys.set(key, text);
    }
    return text;
  }
}

function isEmpty(node: MapNode | ListNode): boolean {
  return (node.kind === 'map' ? node.keys : node.items).length === 0;
}

function isTooLong(key: string): boolean {
  return key.length > LONGEST_KEY / 3 && Buffer.byteLength(key) > LONGEST_KEY;
}
