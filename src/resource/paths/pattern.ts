import { createRequire } from 'node:module';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';

export type TextTest = (text: string) => boolean;

const LONGEST_PATTERN = 10_000;
const OPERATORS = /[\\^$*+?()[\]{}|]/;

export function isLiteral(pattern: string): boolean {
  return !pattern.includes('.') && !OPERATORS.test(pattern);
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$*+?()[\]{}|.]/g, '\\$&');
}

/** Whether the only operator is the dot, as in most names. Such patterns need no engine. */
export function isSimple(pattern: string): boolean {
  return !OPERATORS.test(pattern);
}

export function simpleMatchAt(pattern: string, text: string, start: number): boolean {
  if (start + pattern.length > text.length) return false;
  // From the end, where similar names tend to differ.
  for (let index = pattern.length - 1; index >= 0; index--) {
    if (pattern[index] !== text[start + index] && pattern[index] !== '.') return false;
  }
  return true;
}

/** Whether a Go regular expression matches somewhere in a text. It runs in linear time. */
export function searchPattern(pattern: string, place: Place, shown = pattern): TextTest {
  if (isLiteral(pattern)) return (text) => text.includes(pattern);
  if (pattern.length > LONGEST_PATTERN) throw new KustardError('the pattern is too long', place);
  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
  try {
    const compiled = RE2JS.compile(pattern);
    return (text) => compiled.test(text);
  } catch (error) {
    const cause = (error as Error).message.replace(/^error parsing regexp: |: `.*$/gs, '');
    throw new KustardError(`${JSON.stringify(shown)} is not a regular expression: ${cause}`, place);
  }
}

/** Whether a pattern matches a whole text. The empty pattern matches all. */
export function wholePattern(pattern: string, place: Place): TextTest {
  if (pattern === '' || pattern === '.*') return () => true;
  if (isLiteral(pattern)) return (text) => text === pattern;
  if (isSimple(pattern)) return (text) => text.length === pattern.length && simpleMatchAt(pattern, text, 0);
  return searchPattern(`^(?:${pattern})$`, place, pattern);
}
