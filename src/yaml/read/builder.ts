import { KustardError } from '../../diagnostics/error.js';
import { countUpTo, type Place, type Source } from '../../diagnostics/place.js';
import { resolvePlain } from '../scalars.js';
import { ListNode, MapNode, type Node, Scalar, type ScalarStyle } from '../tree.js';
import { FAULTS, type Fault } from './faults.js';
import { intern } from './intern.js';
import { hasRepeats, type Winner, withMerged, withoutRepeats } from './maps.js';
import { withTag } from './values.js';

type Limit = 'max-nesting' | 'max-alias-nodes' | 'max-values';

/** Counts the values that are read, up to a limit. A map or a list takes more memory, and counts twice. */
export interface Tally {
  values: number;
  readonly most: number;
}

const TOO_MUCH: Readonly<Record<Limit, string>> = {
  'max-nesting': 'maps and lists nest too deeply',
  'max-alias-nodes': 'aliases add too many values',
  'max-values': 'there are too many values',
};

/** `close` is the bracket or brace that ends a collection. */
export type Mark = 'comment' | 'dash' | 'close';

/** The keys above a node, with nothing for each list. */
export type KeyPath = readonly (string | undefined)[];

export interface ReadOptions {
  readonly maxNesting?: number | undefined;
  /** How many values aliases may add. Long text counts as several. */
  readonly maxAliasNodes?: number | undefined;
  readonly tally?: Tally | undefined;
  /** Throws the error for a limit that was passed. */
  readonly onLimit?: ((name: Limit, place: Place) => never) | undefined;
  /** Takes the errors for text that kustomize passes over in a kustomization. Reading then goes on as it does there. */
  readonly onSkipped?: ((error: KustardError) => void) | undefined;
  /** Takes the error for a repeated key, with the way to its map and all of that map's keys, and says which value counts. */
  readonly onRepeat?:
    | ((error: KustardError, path: KeyPath, key: string, keys: readonly string[]) => Winner)
    | undefined;
  /** Told of each alias, which the tree holds as the node that it names. */
  readonly onAlias?: ((place: Place, path: KeyPath) => void) | undefined;
}

/** What a node adds to a tree each time an alias repeats it. */
interface Extent {
  readonly nodes: number;
  readonly depth: number;
}

const CHARACTERS_PER_NODE = 32;
/** Trees are walked by recursion, so no setting may allow more than the call stack does. */
const DEEPEST = 1000;

/** Gives meaning to what a reader finds: types, tags, aliases, merges, repeated keys and limits. */
export class TreeBuilder {
  /** Where characters were taken out of the stream before reading, such as the CR of each CRLF. */
  readonly removed: number[] = [];
  readonly maxNesting: number;
  private readonly tally: Tally;
  private start = 0;
  private depth = 0;
  private aliasNodes = 0;
  private readonly anchors = new Map<string, Node | undefined>();
  private readonly extents = new Map<Node, Extent>();
  /** Held until the document is read, as a second reader may go over it again. */
  private skipped: KustardError[] = [];
  // The entries of all open collections. Copying each one's off the end gives arrays with no spare room.
  private readonly keys: string[] = [];
  private readonly keyOffsets: number[] = [];
  private readonly values: Node[] = [];
  private readonly path: (string | undefined)[] = [];
  private keyCount = 0;
  private valueCount = 0;
  private readonly quotedKeys: (Map<string, 'single' | 'double'> | undefined)[] = [];

  constructor(
    readonly source: Source,
    private readonly options: ReadOptions,
  ) {
    this.maxNesting = Math.min(options.maxNesting ?? 200, DEEPEST);
    this.tally = options.tally ?? { values: 0, most: 2 ** 30 };
  }

  /** Offsets now count from `start`. */
  startDocument(start: number): void {
    this.start = start;
    this.depth = this.keyCount = this.valueCount = 0;
    if (this.skipped.length > 0) this.skipped = [];
    if (this.anchors.size > 0) this.anchors.clear();
  }

  endDocument(): void {
    for (const error of this.skipped) this.options.onSkipped?.(error);
    this.startDocument(0);
  }

  private offset(at: number): number {
    const offset = this.start + at;
    return this.removed.length === 0 ? offset : offset + countUpTo(this.removed, offset);
  }

  place(at: number): Place {
    return { source: this.source, offset: this.offset(at) };
  }

  fault(name: Fault, at: number): KustardError {
    return faultAt(name, this.place(at));
  }

  /** Reports text outside any document that kustomize passes over. */
  skip(error: KustardError): void {
    if (!this.options.onSkipped) throw error;
    this.options.onSkipped(error);
  }

  /** The same within a document. */
  skipLater(error: KustardError): void {
    if (!this.options.onSkipped) throw error;
    this.skipped.push(error);
  }

  passLimit(name: Limit, at: number): never {
    this.options.onLimit?.(name, this.place(at));
    throw new KustardError(`${TOO_MUCH[name]}, past the limit ${name}`, this.place(at));
  }

  plain(text: string, at: number): Scalar {
    return new Scalar(text, resolvePlain(text), 'plain', this.source, this.offset(at));
  }

  string(text: string, style: ScalarStyle, at: number): Scalar {
    return new Scalar(text, 'string', style, this.source, this.offset(at));
  }

  tagged(node: Node, tag: string | undefined): Node {
    if (tag === undefined || node.kind !== 'scalar') return node;
    const scalar = withTag(node, tag);
    if (!scalar) throw faultAt('tag', node);
    return scalar;
  }

  /** Without a node, the anchor is one whose value is still being read, which no alias may name. */
  anchor(name: string | undefined, node?: Node): void {
    if (name !== undefined) this.anchors.set(name, node);
  }

  alias(name: string, at: number): Node {
    const node = this.anchors.get(name);
    if (!node) throw this.fault('unknownAlias', at);
    const { nodes, depth } = this.extentOf(node);
    this.aliasNodes += nodes;
    if (this.aliasNodes > (this.options.maxAliasNodes ?? 1_000_000)) this.passLimit('max-alias-nodes', at);
    if (this.depth + depth > this.maxNesting) this.passLimit('max-nesting', at);
    this.options.onAlias?.(this.place(at), this.path.slice(0, this.depth));
    return node;
  }

  private extentOf(node: Node): Extent {
    if (node.kind === 'scalar') return { nodes: 1 + Math.floor(node.text.length / CHARACTERS_PER_NODE), depth: 0 };
    const known = this.extents.get(node);
    if (known) return known;
    const extent = { nodes: 1, depth: 1 };
    for (const key of node.kind === 'map' ? node.keys : [])
      extent.nodes += Math.floor(key.length / CHARACTERS_PER_NODE);
    for (const child of node.kind === 'map' ? node.values : node.items) {
      const { nodes, depth } = this.extentOf(child);
      extent.nodes += nodes;
      extent.depth = Math.max(extent.depth, depth + 1);
    }
    this.extents.set(node, extent);
    return extent;
  }

  /** Starts a map or a list. The result is the mark that closes it. */
  open(at: number): number {
    this.quotedKeys[this.depth] = this.path[this.depth] = undefined;
    if (++this.depth > this.maxNesting) this.passLimit('max-nesting', at);
    return this.valueCount;
  }

  key(text: string, style: ScalarStyle, at: number): void {
    const key = intern(text);
    this.keys[this.keyCount] = this.path[this.depth - 1] = key;
    this.keyOffsets[this.keyCount++] = this.offset(at);
    if (style === 'plain') return;
    const quoted = this.quotedKeys[this.depth - 1] ?? new Map();
    this.quotedKeys[this.depth - 1] = quoted.set(key, style === 'single' ? style : 'double');
  }

  add(value: Node): void {
    this.values[this.valueCount++] = value;
    this.tally.values += value.kind === 'scalar' ? 1 : 2;
    if (this.tally.values > this.tally.most) this.passLimit('max-values', value.offset - this.start);
  }

  private takeValues(mark: number): Node[] {
    const values = this.values.slice(mark, this.valueCount);
    this.valueCount = mark;
    return values;
  }

  /** Brackets are the only way to write an empty collection, so they are no style that later entries should keep. */
  closeList(mark: number, at: number, flow: boolean): ListNode {
    this.depth--;
    const items = this.takeValues(mark);
    return new ListNode(items, this.source, this.offset(at), flow && items.length > 0, flow);
  }

  closeMap(mark: number, at: number, flow: boolean): MapNode {
    const quotedKeys = this.quotedKeys[--this.depth];
    const values = this.takeValues(mark);
    const first = this.keyCount - values.length;
    const keys = this.keys.slice(first, this.keyCount);
    const offsets = this.keyOffsets.slice(first, this.keyCount);
    this.keyCount = first;
    const isFlow = flow && keys.length > 0;
    return this.resolveKeys(new MapNode(keys, values, this.source, this.offset(at), isFlow, offsets, quotedKeys, flow));
  }

  protected resolveKeys(written: MapNode): MapNode {
    const map = hasRepeats(written.keys)
      ? withoutRepeats(written, (error, key) => this.repeat(error, key, written))
      : written;
    return map.keys.includes('<<') && !map.quotedKeys?.has('<<') ? merged(map) : map;
  }

  private repeat(error: KustardError, key: string, { keys }: MapNode): Winner {
    if (this.options.onRepeat) return this.options.onRepeat(error, this.path.slice(0, this.depth), key, keys);
    this.skipLater(error);
    return 'last';
  }

  /** Told where each piece of text stands that leaves no trace in a tree. Only a builder that keeps layout listens. */
  note(_mark: Mark, _at: number): void {}
}

function merged(map: MapNode): MapNode {
  const value = map.get('<<') as Node;
  const bases = value.kind === 'list' ? value.items : [value];
  if (!bases.every((base) => base.kind === 'map')) throw faultAt('merge', map.placeOf('<<'));
  return withMerged(map, bases);
}

function faultAt(name: Fault, place: Place): KustardError {
  const [reason, hint]: readonly [string, string?] = FAULTS[name];
  return new KustardError(reason, place, hint);
}
