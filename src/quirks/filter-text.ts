/** A replacement's list filter is a pattern, which kustomize looks for in a value's YAML, quotes and comments included. */

import { remembered } from '../collections/groups.js';
import type { Source } from '../diagnostics/place.js';
import { mapScalars, type Node, type Scalar, scalarsIn } from '../yaml/tree.js';
import { toWritten } from './go-yaml/layout.js';
import { printDocument } from './go-yaml/print.js';
import { withTrueQuotes } from './typing.js';

/** That YAML, without the comments. `read` gives a scalar's text. */
export function filterText(node: Node, read: (scalar: Scalar) => string): string {
  if (node.kind !== 'scalar') {
    const quoted = mapScalars(node, (scalar) => withTrueQuotes(scalar.with({ text: read(scalar) })));
    return printDocument(toWritten(quoted), { head: '', foot: '' }).trim();
  }
  if (node.typing !== 'quoted') return read(node);
  return node.style === 'single' ? `'${read(node)}'` : `"${read(node)}"`;
}

const hasHashSign = new WeakMap<Source, boolean>();

/** The comments on the lines of a value. Trees keep none, so kustard can only warn where one would count. */
export function commentsIn(node: Node): string[] {
  const { source, offset } = node;
  if (!source || !remembered(hasHashSign, source, () => source.text.includes('#'))) return [];
  const scalars = scalarsIn(node).filter((scalar) => scalar.source === source && scalar.offset >= offset);
  if (scalars.length === 0) return [];
  const last = scalars.reduce((most, scalar) => Math.max(most, scalar.offset), offset);
  const end = source.text.indexOf('\n', last);
  const found = source.text.slice(offset, end < 0 ? undefined : end).match(/(?<=\s)#.*/g) ?? [];
  return found.filter((comment) => !scalars.some(({ text }) => text.includes(comment.replace(/["'\]},\s]+$/, ''))));
}
