import { retyped } from '../../../quirks/retype.js';
import { wasInBrackets } from '../../../quirks/typing.js';
import { goStyle } from '../../../yaml/go-style.js';
import { canonicalText, resolvePlain } from '../../../yaml/scalars.js';
import { type Node, nodeAt, Scalar, type ScalarType } from '../../../yaml/tree.js';
import type { LinkedText } from './linked-text.js';

/** The type that a text gets in a field, or nothing if the field's type cannot hold it. */
function typeIn(old: Scalar | undefined, text: string): ScalarType | undefined {
  const own = resolvePlain(text);
  if (!old || old.typing === 'loose') return own;
  if (old.type === 'string') return 'string';
  return own === old.type || (own === 'int' && old.type === 'float') ? own : undefined;
}

/**
 * A copied text in the place of an old value. As in kustomize, the field keeps its type, and a new field takes the
 * type that the text looks like. The old value's quotes stay, or else the source's come along.
 */
export function copyInto(
  old: Scalar | undefined,
  { text, links }: LinkedText,
  source: Scalar,
  keepsDates: boolean,
): { value: Scalar; fits: boolean } {
  const found = typeIn(old, text);
  const type = !found || links || (found === 'timestamp' && !keepsDates) ? 'string' : found;
  const style = old && old.style !== 'plain' ? old.style : source.style;
  const value = new Scalar(text, type, style, source.source, source.offset, old?.typing ?? 'loose', links);
  return { value, fits: found !== undefined };
}

/**
 * A string that was copied into a field without a type of its own stays one where a number, a boolean or a null would
 * be wrong: in a field for text, or when it would be spelt differently, as `012` and `1.10` would.
 */
export function keepingText(copy: Scalar, source: Scalar, isForText: boolean): Scalar {
  const wasString = source.type === 'string' || source.style !== 'plain';
  if (copy.type === 'string' || copy.typing !== 'loose' || !wasString) return copy;
  if (!isForText && (copy.text === '' || canonicalText(copy) === copy.text)) return copy;
  return retyped(copy, copy.text, 'string');
}

/** Whether kustomize prints what lies below these nodes in brackets. So it does the items that it took out of a list. */
export function inBrackets(above: readonly Node[]): boolean {
  const kind = nodeAt(above[0], 'kind');
  const wasListed = kind?.kind === 'scalar' && kind.style === 'plain' && kind.typing === 'quoted';
  return wasListed || above.some(wasInBrackets);
}

/** There it has to put some texts in quotes, the empty one among them, which makes them strings. */
export function quotedInBrackets(copy: Scalar): Scalar {
  return copy.typing === 'loose' && goStyle(copy.text, 'plain', true) !== 'plain'
    ? retyped(copy, copy.text, 'string')
    : copy;
}
