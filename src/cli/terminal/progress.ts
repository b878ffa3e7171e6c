import { tell } from './output.js';

let shown = false;

/** Keeps one line about the work under way at the bottom of a terminal. Empty text removes it. */
export function showProgress(text: string): void {
  if (!(text || shown) || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
  const line = text.replace(/\p{Cc}/gu, ' ');
  tell(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
  shown = text !== '';
}
