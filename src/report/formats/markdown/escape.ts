/** Text from a repository reaches a comment only inside code, where no tag, link or mention works. */
import { printable } from '../../fields/lines.js';

const LONGEST_NAME = 160;
export const LONGEST_LINE = 400;
const PLAIN_PLACE = /^((?:\w[\w.@+-]*\/|\.\w[\w.-]*\/)*[\w.@+-]+):(\d+)$/;

function clipped(text: string, most: number): string {
  return text.length > most
    ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}… (${text.length - most} more characters)`
    : text;
}

/** Backticks that no run of them in the text can close. */
function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

/** A bar would end a table's cell, even inside code. */
export function code(text: string, most = LONGEST_NAME): string {
  const line = clipped(printable(text).replaceAll('|', '<U+007C>'), most) || ' ';
  const [fence, pad] = [fenceFor(line, 1), line.includes('`') ? ' ' : ''];
  return fence + pad + line + pad + fence;
}

/** At most `most` of the lines, and the number of the others. */
export function codeBlock(lines: readonly string[], language: string, most: number): string {
  const more = lines.length - most;
  const shown = lines.slice(0, more > 1 ? most : undefined).map((line) => clipped(printable(line), LONGEST_LINE));
  const body = [...shown, ...(more > 1 ? [`… ${more} more lines left out`] : [])].join('\n');
  const fence = fenceFor(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** `title` is kustard's own text. */
export function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

export function codeList(names: readonly string[], most: number, show = (name: string): string => code(name)): string {
  const more = names.length - most;
  return (
    names
      .slice(0, most)
      .map((name) => show(name))
      .join(', ') + (more > 0 ? ` and ${more} more` : '')
  );
}

/** A `file:line`, which links to its line if it is a plain path below the address. */
export function placeLink(place: string, sourceUrl: string | undefined): string {
  const [, file, line] = PLAIN_PLACE.exec(place) ?? [];
  if (!sourceUrl || !file) return code(place);
  const base = sourceUrl.replace(/\/$/, '').replace(/[\s<>\\]/g, encodeURIComponent);
  return `[${code(place)}](<${base}/${file}#L${line}>)`;
}
