/** A text that was read. Nodes keep offsets into it; lines are counted only when a message needs one. */
export interface Source {
  /** The path shown to people, relative to the root. */
  readonly name: string;
  readonly text: string;
  /** Set for text that is a value in another file, such as an inline patch: the place of its first character. */
  readonly within?: Place | undefined;
  /** Each line of that value is a line of the other file, as in a `|` block. Otherwise all count as its first. */
  readonly keepsLines?: boolean | undefined;
  /** Nothing of this text may be shown, as with an env file. */
  readonly secret?: boolean | undefined;
}

/** `entry` is for a value whose key may be a piece of a secret too, as in an env file's line that lacks its `=`. */
export type Secrecy = 'value' | 'entry';

/** What messages and reports show in the place of a secret. */
export const HIDDEN = '(hidden)';

/** A spot in a source. Every node is one. Values that kustard makes up have no source. */
export interface Place {
  readonly source: Source | undefined;
  readonly offset: number;
  /** What stands here is secret, and so is every value that is made from it. */
  readonly secret?: Secrecy | undefined;
}

export const NOWHERE: Place = { source: undefined, offset: 0 };

export interface Location {
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
}

const lineStartsOf = new WeakMap<Source, number[]>();

/** Where each line begins. A line ends with LF, CRLF or a lone CR. */
export function lineStarts(source: Source): number[] {
  let starts = lineStartsOf.get(source);
  if (!starts) {
    starts = [0];
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(source.text)) starts.push(lineEnd.lastIndex);
    lineStartsOf.set(source, starts);
  }
  return starts;
}

/** How many of some rising offsets are at or before this one. */
export function countUpTo(offsets: readonly number[], offset: number): number {
  let [low, high] = [0, offsets.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((offsets[middle] as number) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function locate({ source, offset }: Place): Location | undefined {
  if (!source) return undefined;
  const line = countUpTo(lineStarts(source), offset);
  const outer = source.within && locate(source.within);
  if (!outer) return { file: source.name, line };
  return source.keepsLines ? { file: outer.file, line: outer.line + line - 1 } : outer;
}

/** `file:line`, or nothing for a value without a source. */
export function showPlace(place: Place): string {
  const location = locate(place);
  return location ? `${location.file}:${location.line}` : '';
}
