import { type Mark, TreeBuilder } from '../../yaml/read/builder.js';
import { splitDocuments } from '../../yaml/read/stream.js';
import { readDocument } from '../../yaml/read.js';
import { resolvePlain } from '../../yaml/scalars.js';
import { type MapNode, type Node, type ScalarStyle, type ScalarType, stringNode } from '../../yaml/tree.js';

/** A node as it is written: aliases and `<<` are not followed, and it has its anchor, tag and comments. */
export interface Written {
  readonly kind: Node['kind'] | 'alias';
  readonly at: number;
  readonly text: string;
  readonly type: ScalarType;
  readonly style: ScalarStyle;
  readonly flow: boolean;
  /** A list's items, or a map's keys and values by turns. */
  readonly children: readonly Written[];
  readonly anchor?: string | undefined;
  readonly tag?: string | undefined;
  /** The comment above it. */
  head: string;
  /** The comment at the end of its line. */
  line: string;
  /** The comment below it. */
  foot: string;
}

export interface Layout {
  readonly root: Written;
  /** Where each kind of mark stands in the text, in order. */
  readonly marks: Readonly<Record<Mark, readonly number[]>>;
  /** Where the first document starts and ends. */
  readonly start: number;
  readonly end: number;
  readonly hasLaterDocuments: boolean;
}

const BARE = {
  text: '',
  type: 'string',
  style: 'plain',
  flow: false,
  children: [],
  head: '',
  line: '',
  foot: '',
} as const;

/** Keeps what a tree leaves out. */
class LayoutBuilder extends TreeBuilder {
  marks: Record<Mark, number[]> = { comment: [], dash: [], close: [] };
  readonly extras = new Map<Node, Partial<Written>>();

  override startDocument(start: number): void {
    super.startDocument(start);
    this.marks = { comment: [], dash: [], close: [] };
  }

  override note(mark: Mark, at: number): void {
    this.marks[mark].push(this.place(at).offset);
  }

  override anchor(anchor: string | undefined, node?: Node): void {
    if (node) this.extend(node, { anchor });
  }

  override tagged(node: Node, tag: string | undefined): Node {
    return tag === undefined || tag === '!'
      ? node
      : this.extend(node, { tag: tag.replace('tag:yaml.org,2002:', '!!') });
  }

  override alias(name: string, at: number): Node {
    return this.extend(stringNode(name, this.place(at)), { kind: 'alias' });
  }

  protected override resolveKeys(map: MapNode): MapNode {
    return map;
  }

  private extend(node: Node, extra: Partial<Written>): Node {
    this.extras.set(node, { ...this.extras.get(node), ...extra });
    return node;
  }
}

/** The first document of a text that was read before, within the limits. Its comments are not attached yet. */
export function readLayout(text: string): Layout {
  const builder = new LayoutBuilder({ name: '', text, secret: true }, { maxNesting: Infinity });
  const [first = { text: '', start: 0, afterMarker: false }, second] = splitDocuments(builder);
  const root = toWritten(readDocument(first, builder), builder.extras);
  const [start, end] = [builder.place(0).offset, builder.place(first.text.length).offset];
  return { root, marks: builder.marks, start, end, hasLaterDocuments: second !== undefined };
}

export function toWritten(node: Node, extras?: ReadonlyMap<Node, Partial<Written>>): Written {
  const common: Written = { ...BARE, kind: node.kind, at: node.offset, ...extras?.get(node) };
  if (node.kind === 'scalar') return { ...common, text: node.text, type: node.type, style: node.style };
  const children =
    node.kind === 'list'
      ? node.items.map((item) => toWritten(item, extras))
      : node.values.flatMap((value, index) => [writtenKey(node, index), toWritten(value, extras)]);
  // An empty collection was written in brackets, and go-yaml keeps those when it gains entries.
  return { ...common, children, flow: node.flow || (children.length === 0 && node.source !== undefined) };
}

export function writtenKey(map: MapNode, index: number): Written {
  const text = map.keys[index] as string;
  const style = map.quotedKeys?.get(text) ?? 'plain';
  const type = style === 'plain' ? resolvePlain(text) : 'string';
  return { ...BARE, kind: 'scalar', at: map.keyOffsets?.[index] ?? map.offset, text, type, style };
}
