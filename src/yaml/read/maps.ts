import { KustardError } from '../../diagnostics/error.js';
import { locate } from '../../diagnostics/place.js';
import { MapNode, type Node } from '../tree.js';

/** Up to this many keys, comparing each pair is faster than hashing. */
const FEW_KEYS = 12;
/** Anything else may be a piece of a value that lost its quotes. */
const SHOWN_KEY = /^[\w./$<-]{1,100}$/;

interface Entry {
  readonly value: Node;
  readonly offset: number;
}

/** A key without a value may be a piece of one. */
function isBlank(value: Node): boolean {
  return value.kind === 'scalar' && value.type === 'null' && value.text === '';
}

export function hasRepeats(keys: readonly string[]): boolean {
  if (keys.length > FEW_KEYS) return new Set(keys).size < keys.length;
  for (let index = 1; index < keys.length; index++) {
    for (let earlier = 0; earlier < index; earlier++) if (keys[earlier] === keys[index]) return true;
  }
  return false;
}

function entryAt(map: MapNode, index: number): Entry {
  return { value: map.values[index] as Node, offset: map.keyOffsets?.[index] ?? map.offset };
}

function rebuild(map: MapNode, entries: ReadonlyMap<string, Entry>, quotedKeys = map.quotedKeys): MapNode {
  const values = [...entries.values()].map(({ value }) => value);
  const offsets = [...entries.values()].map(({ offset }) => offset);
  return new MapNode([...entries.keys()], values, map.source, map.offset, map.flow, offsets, quotedKeys);
}

/** Which value of a repeated key counts. `both` joins two maps, and there the first one's entries win. */
export type Winner = 'first' | 'last' | 'both';

function joined(first: Entry, last: Entry): Entry {
  if (first.value.kind !== 'map') return last;
  return last.value.kind === 'map' ? { ...first, value: first.value.merge(last.value, (own) => own) } : first;
}

/** Reports each repeated key, and keeps the value that `report` chooses. */
export function withoutRepeats(map: MapNode, report: (error: KustardError, key: string) => Winner): MapNode {
  const { source } = map;
  const entries = new Map<string, Entry>();
  map.keys.forEach((key, index) => {
    const [entry, earlier] = [entryAt(map, index), entries.get(key)];
    entries.set(key, entry);
    if (!earlier) return;
    const subject = SHOWN_KEY.test(key) && !source?.secret && !isBlank(entry.value) ? `the key ${key}` : 'this key';
    const reason = `${subject} is repeated; it is also on line ${locate({ source, offset: earlier.offset })?.line}`;
    const hint = key === 'apiVersion' ? 'Put a line with --- between two objects.' : 'Join the two, or remove one.';
    const winner = report(new KustardError(reason, { source, offset: entry.offset }, hint), key);
    if (winner !== 'last') entries.set(key, winner === 'first' ? earlier : joined(earlier, entry));
  });
  return rebuild(map, entries);
}

/** Puts the entries of `bases` in the place of the `<<` key. The map's own keys win, and then the earlier base. */
export function withMerged(map: MapNode, bases: readonly MapNode[]): MapNode {
  const own = new Set(map.keys);
  const entries = new Map<string, Entry>();
  const quotedKeys = new Map(map.quotedKeys);
  const inherit = (base: MapNode): void => {
    base.keys.forEach((key, index) => {
      if (own.has(key) || entries.has(key)) return;
      entries.set(key, entryAt(base, index));
      const style = base.quotedKeys?.get(key);
      if (style) quotedKeys.set(key, style);
    });
  };
  map.keys.forEach((key, index) => {
    if (key === '<<') bases.forEach(inherit);
    else entries.set(key, entryAt(map, index));
  });
  return rebuild(map, entries, quotedKeys.size > 0 ? quotedKeys : undefined);
}
