import { KustardError } from '../../diagnostics/error.js';
import type { Scalar } from '../../yaml/tree.js';

const PIECE = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.?)|([^\s'"\\#]+)|\s+|#.*/gsy;

/** Splits a line into arguments by a shell's quotes, backslashes and comments. Nothing is expanded, and none is empty. */
export function splitWords(line: Scalar): string[] {
  const words = [''];
  let read = 0;
  for (const [piece, single, double, escaped, bare] of line.text.matchAll(PIECE)) {
    read += piece.length;
    const text = single ?? double?.replace(/\\(.)/gs, '$1') ?? escaped ?? bare;
    words.push(text === undefined ? '' : words.pop() + text);
  }
  if (read < line.text.length) throw new KustardError('a quote is not closed', line);
  return words.filter(Boolean);
}
