/** The functions of Go's text/template. */
import { printf, show } from '../format.js';
import { describe, fail, isEmpty, isNil, StringMap, type Value } from '../values.js';
import { type Functions, fn, shallow } from './define.js';

function equal(a: Value, b: Value): boolean {
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  if (typeof a !== typeof b || typeof a === 'object') fail(`${describe(a)} cannot be compared with ${describe(b)}`);
  return a === b;
}

function less(a: Value, b: Value): boolean {
  const isOrdered = typeof a === typeof b && ['string', 'number', 'bigint'].includes(typeof a);
  return isOrdered ? (a as string) < (b as string) : fail(`${describe(a)} cannot be compared with ${describe(b)}`);
}

function element(holder: Value, key: Value): Value {
  if (holder instanceof Map) {
    if (typeof key !== 'string') fail(`a map's key is a string, not ${describe(key)}`);
    return holder.get(key) ?? (holder instanceof StringMap ? '' : null);
  }
  const items = typeof holder === 'string' ? Buffer.from(holder) : holder;
  if (!items || typeof items !== 'object') fail(`${describe(holder)} has no elements`);
  if (typeof key !== 'bigint') fail(`a list's index is an int, not ${describe(key)}`);
  if (key < 0 || key >= items.length) fail(`the index ${key} is out of range`);
  return Array.isArray(items) ? items[Number(key)] : BigInt(items[Number(key)] as number);
}

function lengthOf(value: Value): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (value instanceof Map) return value.size;
  return Array.isArray(value) ? value.length : fail(`${describe(value)} has no length`);
}

/** A space parts two values unless one is a string. */
function print(values: readonly Value[]): string {
  const isParted = (at: number): boolean =>
    at > 0 && typeof values[at] !== 'string' && typeof values[at - 1] !== 'string';
  return values.map((value, at) => (isParted(at) ? ' ' : '') + show(value)).join('');
}

const printed = (values: readonly Value[]): string => print(values.map((value) => value ?? '<no value>'));
const HTML: Readonly<Record<string, string>> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\0': '\ufffd',
};
const hex = (character: string, width: number): string =>
  (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(width, '0');

export const BUILTIN: Functions = {
  and: shallow(fn(['any', '...any'], (first, rest) => [first, ...rest].reduce((a, b) => (isEmpty(a) ? a : b)))),
  or: shallow(fn(['any', '...any'], (first, rest) => [first, ...rest].reduce((a, b) => (isEmpty(a) ? b : a)))),
  not: shallow(fn(['any'], isEmpty)),
  eq: fn(['any', 'any', '...any'], (value, first, rest) => [first, ...rest].some((other) => equal(value, other))),
  ne: fn(['any', 'any'], (a, b) => !equal(a, b)),
  lt: fn(['any', 'any'], less),
  le: fn(['any', 'any'], (a, b) => less(a, b) || equal(a, b)),
  gt: fn(['any', 'any'], (a, b) => less(b, a)),
  ge: fn(['any', 'any'], (a, b) => !less(a, b)),
  len: shallow(fn(['any'], (value) => BigInt(lengthOf(value)))),
  index: shallow(
    fn(['any', '...any'], (holder, keys) => keys.reduce(element, holder ?? fail('a missing value has no elements'))),
  ),
  call: fn(['...any'], () => fail('no parameter is a function')),
  print: fn(['...any'], print),
  println: fn(['...any'], (values) => `${values.map(show).join(' ')}\n`),
  printf: fn(['string', '...any'], printf),
  html: fn(['...any'], (values) => printed(values).replace(/["'&<>\0]/g, (character) => HTML[character] as string)),
  js: fn(['...any'], (values) =>
    printed(values).replace(/(["'\\])|[<>&=]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character, plain) =>
      plain ? `\\${plain}` : `\\u${hex(character, 4)}`,
    ),
  ),
  urlquery: fn(['...any'], (values) =>
    Buffer.from(printed(values))
      .toString('latin1')
      .replace(/[^\w.~-]/g, (byte) => (byte === ' ' ? '+' : `%${hex(byte, 2)}`)),
  ),
};
