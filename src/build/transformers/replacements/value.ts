import { canonicalText, resolvePlain } from '../../../yaml/scalars.js';
import { Scalar, type ScalarType } from '../../../yaml/tree.js';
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
  if (!isForText && canonicalText(copy) === copy.text) return copy;
  return new Scalar(copy.text, 'string', copy.style, copy.source, copy.offset, copy.typing);
}
