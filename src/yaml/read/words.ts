import type { Scalar } from '../tree.js';
import { type Cursor, SPACE } from './cursor.js';

// Most lines are `word:` or `word: word`. These shortcuts take them in a few steps, which counts most in a new process,
// before the engine has compiled anything. Where one does not apply, it leaves the cursor for the general rules.

const WORD_KEY = /\w[\w./-]*(?=:[ \n])/y;
const WORD_AND_NEXT_INDENT = / [\w/][\w./-]*\n */y;

/** Reads a key up to its colon. */
export function wordKey(cursor: Cursor): string | undefined {
  const { text, at } = cursor;
  WORD_KEY.lastIndex = at;
  if (!WORD_KEY.test(text)) return undefined;
  cursor.at = WORD_KEY.lastIndex;
  return text.slice(at, cursor.at);
}

/** Reads a value from its colon or dash to the first token of the next line, if that line cannot continue it. */
export function wordValue(cursor: Cursor, indent: number): Scalar | undefined {
  const { text, at } = cursor;
  WORD_AND_NEXT_INDENT.lastIndex = at;
  if (!WORD_AND_NEXT_INDENT.test(text)) return undefined;
  const next = WORD_AND_NEXT_INDENT.lastIndex;
  const lineStart = text.indexOf('\n', at) + 1;
  if (next - lineStart > indent || cursor.code(next) < SPACE) return undefined;
  cursor.at = cursor.firstToken = next;
  cursor.lineStart = lineStart;
  return cursor.builder.plain(text.slice(at + 1, lineStart - 1), at + 1);
}
