import type { Source } from '../../diagnostics/place.js';
import { type Scalar, stringNode } from '../../yaml/tree.js';
import type { Scope } from '../scope/scope.js';

/** On its way into an object, a line of an env file takes as much memory as this many values of YAML. */
export const VALUES_PER_LINE = 8;

/** A line that is neither blank nor a comment. It has the key, if it starts with one, and the value's opening quote. */
const LINE = /^[ \t]*(?=[^#\s])(?:(?:export[ \t]+)?([\w.-]+)(?:\s*=|:(?=\s))[ \t]*(["'`]?))?/gm;

/** dotenv gives the values. It does not tell their places, their quotes or what it passed over, so this looks those up. */
export async function readWithDotenv(scope: Scope, source: Source): Promise<[string, Scalar][]> {
  const { parse } = await import('dotenv');
  const { build } = scope;
  const lines = Array.from(source.text.matchAll(LINE), ({ 1: key, 2: quote, index: offset, 0: head }) => {
    build.countValues(VALUES_PER_LINE, { source, offset });
    return { key, quote, place: { source, offset }, valueStart: offset + head.length };
  });
  const values = new Map(Object.entries(parse(source.text)));
  const entries = new Map<string, Scalar>();
  let valueEnd = 0;
  for (const { key = '', quote, place, valueStart } of lines) {
    if (place.offset < valueEnd) continue;
    const warn = (message: string): void =>
      build.warn({ code: 'skipped', message, place }, `${source.name} ${message}`);
    const text = values.get(key);
    if (text === undefined) {
      warn('dotenv cannot read this line, and passes over it');
      continue;
    }
    if (entries.has(key)) warn('this key is given again, and only its last value counts');
    entries.set(key, stringNode(text, place, quote === '"' ? 'double' : quote === "'" ? 'single' : 'plain'));
    if (quote && text.includes('\n')) valueEnd = closingQuote(source.text, quote, valueStart);
  }
  for (const [key, text] of values) if (!entries.has(key)) entries.set(key, stringNode(text, { source, offset: 0 }));
  return [...entries];
}

function closingQuote(text: string, quote: string, from: number): number {
  let at = text.indexOf(quote, from);
  while (text[at - 1] === '\\') at = text.indexOf(quote, at + 1);
  return at;
}
