/** Go's spelling of strings, characters and numbers. */
import { fail } from './values.js';

const ESCAPES: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
};
const ESCAPED = new Map(Object.entries(ESCAPES).map(([letter, character]) => [character, `\\${letter}`]));
const ESCAPE = /((?:\\x[\da-fA-F]{2}|\\[0-3][0-7]{2})+)|\\(u[\da-fA-F]{4}|U[\da-fA-F]{8})|\\(.)/gs;

/** The text of a literal with its quotes. */
export function unquote(literal: string): string {
  const inside = literal.slice(1, -1);
  if (literal.startsWith('`')) return inside.replaceAll('\r', '');
  return inside.replace(ESCAPE, (written, bytes?: string, code?: string, letter: string = '') => {
    if (bytes) {
      const numbers = bytes.split('\\').slice(1);
      return Buffer.from(
        numbers.map((digits) => Number(digits.startsWith('x') ? `0${digits}` : `0o${digits}`)),
      ).toString();
    }
    const point = code ? Number.parseInt(code.slice(1), 16) : Number.NaN;
    if (point <= 0x10ffff) return String.fromCodePoint(point);
    return letter === literal[0] ? letter : (ESCAPES[letter] ?? fail(`${written} is no escape in a string`));
  });
}

/** As `%q` writes a text. */
export function quote(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const point = character.codePointAt(0) as number;
    const [letter, width] = point < 0x80 ? ['x', 2] : point < 0x10000 ? ['u', 4] : ['U', 8];
    return character === '"'
      ? '\\"'
      : (ESCAPED.get(character) ?? `\\${letter}${point.toString(16).padStart(width, '0')}`);
  });
  return `"${escaped}"`;
}

/** An integer in any base that Go reads, if it fits 64 bits. */
export function readInteger(text: string): bigint | undefined {
  const [, sign, digits] =
    /^([-+]?)(0x[\da-f_]{1,40}|0b[01_]{1,130}|0o?[0-7_]{1,50}|0|[1-9][\d_]{0,40})$/i.exec(text) ?? [];
  if (!digits || /_$|__/.test(digits)) return undefined;
  const size = BigInt(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -size : size;
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

export function readFloat(text: string): number | undefined {
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : undefined;
}

export function readNumber(text: string): bigint | number {
  const float = /[.eE]/.test(text) ? readFloat(text.replaceAll('_', '')) : undefined;
  return readInteger(text) ?? float ?? fail(`${text} is no number`);
}
