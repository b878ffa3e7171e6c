import type { Scalar } from '../tree.js';
import { type Cursor, END, HASH, LF, SPACE, TAB } from './cursor.js';

const HEADER = /[|>](?:[-+][1-9]?|[1-9][-+]?)?/y;

/** Reads a `|` or `>` block whose parent is indented by `parentIndent`. */
export function blockScalar(cursor: Cursor, parentIndent: number): Scalar {
  const { text, at: start } = cursor;
  HEADER.lastIndex = start;
  const header = HEADER.exec(text)?.[0] ?? '';
  const folded = header[0] === '>';
  cursor.at = cursor.afterBlanks(start + header.length);
  if (cursor.code(cursor.at) === HASH) cursor.skipComment();
  if (cursor.code(cursor.at) !== LF && cursor.code(cursor.at) !== END) throw cursor.fault('blockHeader');

  let line = Math.min(cursor.at + 1, text.length);
  const step = header.length > 1 ? Number(header.replace(/\D/g, '')) : 0;
  const indent = step ? Math.max(parentIndent, 0) + step : Math.max(firstIndent(cursor, line), parentIndent + 1, 1);

  const parts: string[] = [];
  let lineBreak = '';
  let emptyLines = '';
  let wasIndented = true;
  while (line < text.length) {
    const from = Math.min(cursor.afterSpaces(line), line + indent);
    const code = cursor.code(from);
    if (code === LF) {
      emptyLines += cursor.breakAt(from);
      line = from + 1;
      continue;
    }
    if (code === TAB && from < line + indent) throw cursor.fault('tab', from);
    if (code === END || from < line + indent) break;
    const isIndented = code === SPACE || code === TAB;
    const folds = folded && !wasIndented && !isIndented && lineBreak === '\n';
    const end = cursor.endOfLine(from);
    parts.push(folds ? emptyLines || ' ' : lineBreak + emptyLines, text.slice(from, end));
    lineBreak = cursor.breakAt(end);
    emptyLines = '';
    wasIndented = isIndented;
    line = Math.min(end + 1, text.length);
  }
  if (!header.includes('-')) parts.push(header.includes('+') ? lineBreak + emptyLines : lineBreak);
  cursor.enterLine(line);
  return cursor.builder.string(parts.join(''), folded ? 'folded' : 'literal', start);
}

/** The deepest indent up to the first line with text. */
function firstIndent(cursor: Cursor, firstLine: number): number {
  let indent = 0;
  for (let line = firstLine; ; ) {
    const at = cursor.afterSpaces(line);
    indent = Math.max(indent, at - line);
    if (cursor.code(at) === TAB) throw cursor.fault('tab', at);
    if (cursor.code(at) !== LF) return indent;
    line = at + 1;
  }
}
