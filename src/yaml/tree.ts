import { NOWHERE, type Place, type Secrecy, type Source } from '../diagnostics/place.js';

export type Node = Scalar | MapNode | ListNode;

/** What a scalar means to kustomize's reader: `yes` and `1:30` are strings, `012` and `1_000` integers. */
export type ScalarType = 'string' | 'int' | 'float' | 'bool' | 'null' | 'timestamp';

/** How a scalar was written. A writer departs from it only where the meaning would change. */
export type ScalarStyle = 'plain' | 'single' | 'double' | 'literal' | 'folded';

/**
 * How a later write into a scalar gets its type. It is apart from the style because kustomize forgets quotes
 * that kustard keeps.
 * - `quoted`: whatever is written becomes a string.
 * - `typed`: a replacement keeps the scalar's type; a patch brings its own.
 * - `loose`: a replacement's text decides the type.
 */
export type Typing = 'quoted' | 'typed' | 'loose';

/** Marks a stretch of a scalar's text as the name of an object that may still be renamed. */
export interface NameLink {
  readonly start: number;
  readonly end: number;
  readonly object: object;
}

export interface ScalarParts {
  readonly text: string;
  readonly type?: ScalarType | undefined;
  readonly style?: ScalarStyle | undefined;
  /** A secret place makes the scalar secret. */
  readonly place?: Place | undefined;
  readonly typing?: Typing | undefined;
  readonly links?: readonly NameLink[] | undefined;
  readonly secret?: Secrecy | undefined;
}

/** Only the reader, which makes millions, calls the constructor. All else uses `scalarNode`, `stringNode` or `with`. */
export class Scalar implements Place {
  readonly kind = 'scalar';

  constructor(
    /** A string's value, or any other type's spelling (`0x10`, `1.10`, `~`, or nothing for an empty null). */
    readonly text: string,
    readonly type: ScalarType,
    readonly style: ScalarStyle,
    readonly source: Source | undefined,
    readonly offset: number,
    readonly typing: Typing = style === 'plain' ? 'typed' : 'quoted',
    readonly links: readonly NameLink[] | undefined = undefined,
    readonly secret: Secrecy | undefined = undefined,
  ) {}

  /** A copy with some parts changed. A secret stays one. Links mark stretches of the text, so they end with it. */
  with(parts: Partial<ScalarParts>): Scalar {
    const { text = this.text, type = this.type, style = this.style, typing = this.typing, place = this } = parts;
    const links = 'links' in parts || text !== this.text ? parts.links : this.links;
    const secret = this.secret ?? parts.secret ?? place.secret;
    return new Scalar(text, type, style, place.source, place.offset, typing, links, secret);
  }
}

/** For more keys than this, an index is quicker than a search for each. */
const FEW_KEYS = 12;

/** Keys are text, whatever they looked like: `5432` and `"5432"` are one key. */
export class MapNode implements Place {
  readonly kind = 'map';

  constructor(
    readonly keys: readonly string[],
    readonly values: readonly Node[],
    readonly source: Source | undefined,
    readonly offset: number,
    /** Written as `{…}`. */
    readonly flow: boolean = false,
    /** Where each key stands. Only a map that is as it was read has them. */
    readonly keyOffsets: readonly number[] | undefined = undefined,
    /** The keys that were written in quotes. */
    readonly quotedKeys: ReadonlyMap<string, 'single' | 'double'> | undefined = undefined,
    /** Stands in `{…}` to a reader that keeps layout. Unlike `flow`, that holds for `{}`, and says nothing of looks. */
    readonly inBrackets: boolean = flow,
  ) {}

  get(key: string): Node | undefined {
    const index = this.keys.indexOf(key);
    return index < 0 ? undefined : this.values[index];
  }

  placeOf(key: string): Place {
    const index = this.keys.indexOf(key);
    const offset = this.keyOffsets?.[index];
    return offset === undefined ? (this.values[index] ?? this) : { source: this.source, offset };
  }

  /** The same map with other contents. */
  withEntries(keys: readonly string[], values: readonly Node[]): MapNode {
    const keyOffsets = keys === this.keys ? this.keyOffsets : undefined;
    return new MapNode(keys, values, this.source, this.offset, this.flow, keyOffsets, this.quotedKeys, this.inBrackets);
  }

  withBrackets(inBrackets: boolean): MapNode {
    if (inBrackets === this.inBrackets) return this;
    const { keys, values, source, offset, flow, keyOffsets, quotedKeys } = this;
    return new MapNode(keys, values, source, offset, flow, keyOffsets, quotedKeys, inBrackets);
  }

  /** A new key goes last. */
  set(key: string, value: Node): MapNode {
    const index = this.keys.indexOf(key);
    if (index < 0) return this.withEntries([...this.keys, key], [...this.values, value]);
    return this.values[index] === value ? this : this.withEntries(this.keys, this.values.with(index, value));
  }

  /** This map with another's entries. New keys go last, and `combine` decides for those that both have. */
  merge(other: MapNode, combine: (own: Node, others: Node) => Node): MapNode {
    const indexes = other.keys.length > FEW_KEYS ? new Map(this.keys.map((key, index) => [key, index])) : undefined;
    const [added, values] = [[] as string[], this.values.slice()];
    let changed = false;
    other.keys.forEach((key, at) => {
      const [index, value] = [indexes ? (indexes.get(key) ?? -1) : this.keys.indexOf(key), other.values[at] as Node];
      if (index < 0) added.push(key);
      values[index < 0 ? values.length : index] = index < 0 ? value : combine(this.values[index] as Node, value);
      changed ||= index < 0 || values[index] !== this.values[index];
    });
    return changed ? this.withEntries(added.length > 0 ? this.keys.concat(added) : this.keys, values) : this;
  }

  delete(key: string): MapNode {
    const index = this.keys.indexOf(key);
    return index < 0 ? this : this.withEntries(this.keys.toSpliced(index, 1), this.values.toSpliced(index, 1));
  }

  /** Returns this very map when all entries stay. */
  filter(stays: (value: Node, key: string) => boolean): MapNode {
    const kept = this.entries().filter(([key, value]) => stays(value, key));
    if (kept.length === this.keys.length) return this;
    return this.withEntries(
      kept.map(([key]) => key),
      kept.map(([, value]) => value),
    );
  }

  /** Returns this very map when no value changes. */
  map(change: (value: Node, key: string) => Node): MapNode {
    const values = mapShared(this.values, change, this.keys);
    return values === this.values ? this : this.withEntries(this.keys, values);
  }

  entries(): [string, Node][] {
    return this.keys.map((key, index) => [key, this.values[index] as Node]);
  }
}

export class ListNode implements Place {
  readonly kind = 'list';

  constructor(
    readonly items: readonly Node[],
    readonly source: Source | undefined,
    readonly offset: number,
    /** Written as `[…]`. */
    readonly flow: boolean = false,
    /** As for a map. */
    readonly inBrackets: boolean = flow,
  ) {}

  withBrackets(inBrackets: boolean): ListNode {
    return inBrackets === this.inBrackets
      ? this
      : new ListNode(this.items, this.source, this.offset, this.flow, inBrackets);
  }

  withItems(items: readonly Node[]): ListNode {
    return items === this.items ? this : new ListNode(items, this.source, this.offset, this.flow, this.inBrackets);
  }

  /** Returns this very list when no item changes. */
  map(change: (item: Node, index: number) => Node): ListNode {
    return this.withItems(mapShared(this.items, change));
  }
}

function mapShared<Key>(
  nodes: readonly Node[],
  change: (node: Node, key: Key) => Node,
  keys?: readonly Key[],
): readonly Node[] {
  let changed: Node[] | undefined;
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as Node;
    const next = change(node, (keys ? keys[index] : index) as Key);
    if (next === node) continue;
    changed ??= nodes.slice();
    changed[index] = next;
  }
  return changed ?? nodes;
}

export function scalarNode(parts: ScalarParts): Scalar {
  const { text, type = 'string', style = 'plain', place = NOWHERE, typing, links, secret = place.secret } = parts;
  return new Scalar(text, type, style, place.source, place.offset, typing, links, secret);
}

export function stringNode(text: string, place: Place = NOWHERE, style: ScalarStyle = 'plain'): Scalar {
  return new Scalar(text, 'string', style, place.source, place.offset, undefined, undefined, place.secret);
}

export function mapNode(entries: readonly (readonly [string, Node])[] = [], place: Place = NOWHERE): MapNode {
  const keys = entries.map(([key]) => key);
  const values = entries.map(([, value]) => value);
  return new MapNode(keys, values, place.source, place.offset);
}

export function listNode(items: readonly Node[] = [], place: Place = NOWHERE): ListNode {
  return new ListNode(items, place.source, place.offset);
}

export function isNull(node: Node | undefined): boolean {
  return node?.kind === 'scalar' && node.type === 'null';
}

/** The node at a path of map keys. */
export function nodeAt(node: Node | undefined, ...keys: string[]): Node | undefined {
  let found = node;
  for (let step = 0; step < keys.length; step++) {
    if (found?.kind !== 'map') return undefined;
    found = found.get(keys[step] as string);
  }
  return found;
}

/** A scalar's text. Null, a map, a list and a missing node have none. */
export function textOf(node: Node | undefined): string {
  return node?.kind === 'scalar' && node.type !== 'null' ? node.text : '';
}

/** A list's items. Any other node has none. */
export function itemsOf(node: Node | undefined): readonly Node[] {
  return node?.kind === 'list' ? node.items : [];
}

/** Changes every scalar below a node, and copies only the paths to those that changed. */
export function mapScalars<T extends Node>(node: T, change: (scalar: Scalar) => Scalar): T {
  const visit = (child: Node): Node => (child.kind === 'scalar' ? change(child) : child.map(visit));
  return visit(node) as T;
}

/** Every scalar below a node, in the order of the text. */
export function scalarsIn(node: Node | undefined): Scalar[] {
  const scalars: Scalar[] = [];
  const visit = (child: Node): unknown =>
    child.kind === 'scalar' ? scalars.push(child) : (child.kind === 'map' ? child.values : child.items).forEach(visit);
  if (node) visit(node);
  return scalars;
}
