/** Cutting and joining text, so that the names that it tracks and its secrecy come along. */
import type { Place } from '../diagnostics/place.js';
import { type NameLink, type Scalar, scalarNode } from '../yaml/tree.js';

function moved(link: NameLink, by: number): NameLink {
  return { ...link, start: link.start + by, end: link.end + by };
}

/** A part of a text. A name that is cut in two is no longer tracked. */
export function sliceText(whole: Scalar, start: number, end = whole.text.length): Scalar {
  const inside = whole.links
    ?.filter((link) => link.start >= start && link.end <= end)
    .map((link) => moved(link, -start));
  return whole.with({ text: whole.text.slice(start, end), links: inside?.length ? inside : undefined });
}

export function joinTexts(pieces: readonly (Scalar | string | undefined)[], place: Place): Scalar {
  let text = '';
  let links: NameLink[] | undefined;
  let isSecret = false;
  for (const piece of pieces) {
    if (typeof piece === 'object') {
      for (const link of piece.links ?? []) {
        links ??= [];
        links.push(moved(link, text.length));
      }
      isSecret ||= piece.secret !== undefined;
    }
    text += typeof piece === 'object' ? piece.text : (piece ?? '');
  }
  return scalarNode({ text, place, links, secret: isSecret ? 'value' : undefined });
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
export function replacePart(whole: Scalar | undefined, delimiter: string, index: number, part: Scalar): Scalar {
  const range = partRange(whole?.text ?? '', delimiter, index);
  const around = index < 0 ? [part, delimiter, whole] : [whole, delimiter, part];
  const pieces = range ? [whole && sliceText(whole, 0, range[0]), part, whole && sliceText(whole, range[1])] : around;
  const { text, links, secret } = joinTexts(pieces, part);
  return part.with({ text, links, secret });
}

export function withoutLinks(scalar: Scalar): Scalar {
  return scalar.links ? scalar.with({ links: undefined }) : scalar;
}
