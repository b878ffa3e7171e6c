import { isText, unicodeEscape } from './json.js';
import { isAmbiguous, jsonLiteral } from './scalars.js';
import type { Scalar, ScalarStyle } from './tree.js';

/** Most strings are such a word, which is safe without quotes anywhere. */
const WORD = /^[a-zA-Z\d/_][\w./-]*$/;
/** What some reader refuses, drops or takes for a line break, unless it is escaped. */
const UNPRINTABLE = /[^\t\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/u;
const UNESCAPED_BY_JSON = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
const NOT_PLAIN = /^(?:[ \t,[\]{}#&*!|>'"%@`]|[-?:](?![^ \t])|---|\.\.\.)|:(?![^ \t])|[ \t](?:#|$)|\n/;
const NOT_PLAIN_IN_FLOW = /[,[\]{}?]|^:|^-$/;
const BLANK_AT_BREAK = /[ \t]\n|\n[ \t]/;
/** Numbers that YAML 1.1 and 1.2 spell alike, and octal file modes, on which Kubernetes' readers agree. */
const PORTABLE_NUMBER = /^(?:[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|0x[\da-fA-F]+|0o[0-7]+)$/;
const PORTABLE_WORD = /^(?:true|True|TRUE|false|False|FALSE|~|null|Null|NULL)$/;

/** A string on one line, in the given style if that keeps its meaning and in double quotes if not. */
export function inlineString(text: string, style: ScalarStyle, inFlow: boolean): string {
  if (style === 'plain' && isPlainSafe(text, inFlow)) return text;
  if (style === 'single' && !text.includes('\n') && !UNPRINTABLE.test(text)) return singleQuoted(text);
  return JSON.stringify(text.replace(/\p{Cs}/gu, '\ufffd')).replace(UNESCAPED_BY_JSON, unicodeEscape);
}

function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function isPlainSafe(text: string, inFlow: boolean): boolean {
  if (isAmbiguous(text)) return false;
  if (WORD.test(text)) return true;
  return !NOT_PLAIN.test(text) && !UNPRINTABLE.test(text) && !(inFlow && NOT_PLAIN_IN_FLOW.test(text));
}

/** Any scalar on one line. */
export function inlineScalar(scalar: Scalar, inFlow: boolean): string {
  if (isText(scalar)) return inlineString(scalar.text, scalar.style, inFlow);
  const { text, type } = scalar;
  const literal = jsonLiteral(scalar);
  if (literal === text) return text;
  if (type === 'null' || type === 'bool') return PORTABLE_WORD.test(text) ? text : literal;
  // Readers round a float to an integer in different ways where it no longer holds every integer.
  const size = type === 'float' ? Math.abs(Number(literal)) : 0;
  return PORTABLE_NUMBER.test(text) && !(size >= 2 ** 53 && size < 2 ** 64) ? text : literal;
}

/** A scalar after its `key:` or `-`, with the end of its last line. `margin` is the indent of any further lines. */
export function blockValue(scalar: Scalar, margin: string): string {
  const { text, type, style } = scalar;
  if (type === 'null' && text === '') return '\n';
  if (type === 'string' && style !== 'double' && (style === 'literal' || style === 'folded' || text.includes('\n'))) {
    const lines = severalLines(text, style, margin);
    if (lines) return lines;
  }
  return ` ${inlineScalar(scalar, false)}\n`;
}

function severalLines(text: string, style: ScalarStyle, margin: string): string | undefined {
  if (UNPRINTABLE.test(text)) return undefined;
  if (style === 'single') {
    return BLANK_AT_BREAK.test(text) ? undefined : ` ${singleQuoted(text).replace(/\n+/g, `$&\n${margin}`)}\n`;
  }
  const body = withoutFinalBreaks(text);
  // Readers disagree on whether a last line of blanks belongs to the block.
  if (!/[^ \t]/.test(body.slice(body.lastIndexOf('\n') + 1))) return undefined;
  const breaks = text.length - body.length;
  const header = (style === 'folded' ? '>' : '|') + (/^\n*[ \t]/.test(body) ? '2' : '') + (['-', ''][breaks] ?? '+');
  const lines = style === 'folded' ? body.replace(/^[^ \t\n].*\n(?=\n*[^ \t\n])/gm, '$&\n') : body;
  let block = ` ${header}\n`;
  for (const line of lines.split('\n')) block += line ? `${margin}${line}\n` : '\n';
  return breaks > 1 ? block + '\n'.repeat(breaks - 1) : block;
}

function withoutFinalBreaks(text: string): string {
  let end = text.length;
  while (end > 0 && text.charCodeAt(end - 1) === 0x0a) end--;
  return text.slice(0, end);
}
