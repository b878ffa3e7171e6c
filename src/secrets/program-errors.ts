import { showUrl } from '../diagnostics/show-url.js';

const MOST_LINES = 12;
const LONGEST_LINE = 500;
/** How much of the end is searched for secrets. It is more than is shown, so that the cut falls outside that. */
export const SEARCHED = 2 ** 18;
/** Blanking out anything shorter would garble the text and hide nothing. */
const SHORTEST_SECRET = 4;

/** The end of what a failing program said, fit for a message: no credentials, control characters or scratch paths. */
export function programError(said: string, secrets: readonly string[], scratch?: string): string {
  let text = said.slice(-SEARCHED);
  if (scratch) text = text.replaceAll(`${scratch}/`, '').replaceAll(scratch, '.');
  for (const secret of secrets.toSorted((a, b) => b.length - a.length)) {
    if (secret.length >= SHORTEST_SECRET) text = text.replaceAll(secret, '***');
  }
  return text
    .slice(-MOST_LINES * LONGEST_LINE * 10)
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .slice(-MOST_LINES)
    .map((line) =>
      line
        .replace(/\b[a-z]{1,10}:\/\/[^\s"]*[^\s"':,.)]/gi, showUrl)
        .replace(/\p{Cc}\[[\d;]*m/gu, '')
        .replace(/\p{Cc}/gu, ' ')
        .trimEnd()
        .slice(0, LONGEST_LINE),
    )
    .join('\n');
}
