import { resolvePlain } from '../../yaml/scalars.js';
import type { ScalarStyle } from '../../yaml/tree.js';
import type { Written } from './layout.js';
import { goStyle } from './style.js';

const ESCAPED = /["\\]|[^ -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
const SHORT_ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\u0085\u00a0\u2028\u2029'].map((character, index) => [
    character,
    '0abtnvfre"\\N_LP'[index],
  ]),
);
const LINE_START = /(?<=[\n\u2028\u2029])(?=[^\n\u2028\u2029])/g;

/** The tag to print. A replacement changes a scalar's text and leaves its type, which then has to be spelled out. */
export function tagOf({ kind, tag, type, text, style }: Written): string | undefined {
  if (tag !== undefined || kind !== 'scalar') return tag;
  if (text === '<<' && style === 'plain') return '!!merge';
  return type === 'string' || type === resolvePlain(text) ? undefined : `!!${type}`;
}

export function styleOf({ tag, type, text, style }: Written, inFlow: boolean, isKey: boolean): ScalarStyle {
  const looksTyped = style === 'plain' && tag === undefined && type === 'string' && resolvePlain(text) !== 'string';
  return looksTyped ? 'double' : goStyle(text, isKey && text === '' && style === 'plain' ? 'single' : style, inFlow);
}

export function doubleQuoted(text: string): string {
  // A text that starts with a byte order mark has every character escaped.
  return `"${text.replace(text.startsWith('\ufeff') ? /./gsu : ESCAPED, escapeCharacter)}"`;
}

function escapeCharacter(character: string): string {
  const short = SHORT_ESCAPES.get(character);
  if (short) return `\\${short}`;
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  if (digits.length <= 2) return `\\x${digits.padStart(2, '0')}`;
  return digits.length <= 4 ? `\\u${digits.padStart(4, '0')}` : `\\U${digits.padStart(8, '0')}`;
}

export function singleQuoted(text: string, margin: string): string {
  return `'${text.replaceAll("'", "''").replace(/\n+/g, '$&\n').replace(LINE_START, margin)}'`;
}

export function blockHeader(text: string, style: ScalarStyle): string {
  const chomping = text === '\n' || text.endsWith('\n\n') ? '+' : '';
  return (style === 'folded' ? '>' : '|') + (/^[ \n]/.test(text) ? '2' : '') + (text.endsWith('\n') ? chomping : '-');
}

export function blockLines(text: string, style: ScalarStyle, margin: string): string {
  const doublesBreaks = style === 'folded' && !/^\n*[ \t]/.test(text);
  const lines = doublesBreaks ? text.replace(/^[^ \t\n].*\n/gm, '$&\n') : text;
  return `\n${lines}`.replace(LINE_START, margin).slice(1);
}
