import type { NameLink } from '../../../yaml/tree.js';

/** A text, some stretches of which are names that follow their objects. */
export interface LinkedText {
  readonly text: string;
  readonly links?: readonly NameLink[] | undefined;
}

function moved(link: NameLink, by: number): NameLink {
  return { ...link, start: link.start + by, end: link.end + by };
}

/** A part of a text. A name that is cut in two is no longer followed. */
export function sliceLinked({ text, links }: LinkedText, start: number, end = text.length): LinkedText {
  const inside = links?.filter((link) => link.start >= start && link.end <= end).map((link) => moved(link, -start));
  return { text: text.slice(start, end), links: inside?.length ? inside : undefined };
}

export function joinLinked(pieces: readonly LinkedText[]): LinkedText {
  let text = '';
  const links: NameLink[] = [];
  for (const piece of pieces) {
    for (const link of piece.links ?? []) links.push(moved(link, text.length));
    text += piece.text;
  }
  return { text, links: links.length > 0 ? links : undefined };
}

/** Where the part with some index starts and ends, in a text that a delimiter splits. */
export function partRange(text: string, delimiter: string, index: number): [number, number] | undefined {
  if (index < 0) return undefined;
  let start = 0;
  for (let skipped = 0; skipped < index; skipped++) {
    const next = text.indexOf(delimiter, start);
    if (next < 0) return undefined;
    start = next + delimiter.length;
  }
  const end = text.indexOf(delimiter, start);
  return [start, end < 0 ? text.length : end];
}

/** Replaces one part. An index below the first part adds one in front, and one past the last adds one behind. */
export function replacePart(whole: LinkedText, delimiter: string, index: number, part: LinkedText): LinkedText {
  const range = partRange(whole.text, delimiter, index);
  if (range) return joinLinked([sliceLinked(whole, 0, range[0]), part, sliceLinked(whole, range[1])]);
  return joinLinked(index < 0 ? [part, { text: delimiter }, whole] : [whole, { text: delimiter }, part]);
}
