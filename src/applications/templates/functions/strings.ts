import { posix } from 'node:path';
import { tidyPath } from '../../../engine/interfaces/paths.js';
import type { Budget } from '../budget.js';
import { show } from '../format.js';
import { quote } from '../literals.js';
import { fail, isNil, StringMap, type Value } from '../values.js';
import { type Functions, fn, type TemplateFunction } from './define.js';

const ofText = (change: (text: string) => Value): TemplateFunction => fn(['string'], change);
const ofTwo = (change: (part: string, text: string) => Value): TemplateFunction => fn(['string', 'string'], change);

/** A list's items as texts, without the nils. Any other value is one item. */
export function textsOf(value: Value): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => !isNil(item)).map(show);
}

/** Go counts a string's bytes. */
function bytes(text: string, start: number, end?: number): string {
  return Buffer.from(text).subarray(start, end).toString();
}

function substring(start: number, end: number, text: string): string {
  const length = Buffer.byteLength(text);
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 || end > length ? length : end];
  return from > to || to > length ? fail('the bounds are out of range') : bytes(text, from, to);
}

function split(separator: string, text: string, most = -1): string[] {
  const parts = separator ? text.split(separator) : [...text];
  if (most < 0 || parts.length <= most) return parts;
  return most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

function numbered(parts: readonly string[]): Value {
  return new StringMap(parts.map((part, at) => [`_${at}`, part]));
}

function joined(parts: readonly string[], separator: string, budget: Budget): string {
  budget.fit(parts.length * separator.length);
  return parts.join(separator);
}

function repeat(count: number, text: string, budget: Budget): string {
  if (count < 0) fail('the count is negative');
  budget.fit(count * (text.length || 1));
  return text.repeat(count);
}

function indent(width: number, text: string, budget: Budget): string {
  return joined(['', ...text.split('\n')], `\n${repeat(width, ' ', budget)}`, budget).slice(1);
}

function trimAll(cutset: string, text: string): string {
  const [cut, characters] = [new Set(cutset), [...text]];
  const stays = (character: string): boolean => !cut.has(character);
  return characters.slice(characters.findIndex(stays), characters.findLastIndex(stays) + 1).join('');
}

/** Words in lower case, joined by a connector. A word starts at a capital, or at the last of several. */
function lowerWords(text: string, connector: string): string {
  return text
    .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|[-_\s]/gu, connector)
    .replace(/(?<!\d)\d+\p{Ll}[\p{Ll}\d]*/gu, (word, at: number, all: string) =>
      /\p{L}/u.test(all[at - 1] ?? '') ? connector + word : word,
    )
    .toLowerCase();
}

/** Each word starts with one capital. Of several connectors in a row, only the last goes. */
function camelCase(text: string): string {
  return text.replace(/(?:^|[-_\s])(\p{Lu}+|[^-_\s])/gu, (_, start: string) =>
    start.toLowerCase().replace(/^./u, (first) => first.toUpperCase()),
  );
}

/** A text as a DNS name, as Argo CD's `normalize` makes it. */
export function normalizeName(text: string): string {
  return trimAll(
    '-.',
    text
      .toLowerCase()
      .replace(/[^-a-z\d.]/gu, '-')
      .slice(0, 253),
  );
}

/** `slugify [LENGTH [AT_WORD]] TEXT`. */
function slugify(args: readonly Value[]): string {
  const [most = 50n, atWord = true] = args.slice(0, -1);
  const text = args.at(-1) ?? '';
  if (typeof text !== 'string' || typeof most !== 'bigint' || typeof atWord !== 'boolean')
    fail('it takes a length, a bool and a string');
  const slug = normalizeName(text).replace(/[-.]+/g, '-');
  if (most <= 0 || slug.length <= most) return slug;
  const wordEnd = atWord ? slug.lastIndexOf('-', Number(most)) : -1;
  return slug.slice(0, wordEnd < 0 ? Number(most) : wordEnd).replace(/-$/, '');
}

export const STRINGS: Functions = {
  lower: ofText((text) => text.toLowerCase()),
  upper: ofText((text) => text.toUpperCase()),
  title: ofText((text) => text.replace(/(?<![\p{L}\p{N}_])\p{L}/gu, (letter) => letter.toUpperCase())),
  untitle: ofText((text) => text.replace(/(?<!\S)\S/gu, (letter) => letter.toLowerCase())),
  snakecase: ofText((text) => lowerWords(text, '_')),
  kebabcase: ofText((text) => lowerWords(text, '-')),
  camelcase: ofText(camelCase),
  trim: ofText((text) => text.trim()),
  trimAll: ofTwo(trimAll),
  trimall: ofTwo(trimAll),
  trimPrefix: ofTwo((prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimSuffix: ofTwo((suffix, text) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  nospace: ofText((text) => text.replace(/\s/g, '')),
  contains: ofTwo((part, text) => text.includes(part)),
  hasPrefix: ofTwo((prefix, text) => text.startsWith(prefix)),
  hasSuffix: ofTwo((suffix, text) => text.endsWith(suffix)),
  trunc: fn(['int', 'string'], (count, text) => (count < 0 ? bytes(text, count) : bytes(text, 0, count))),
  substr: fn(['int', 'int', 'string'], substring),
  abbrev: fn(['int', 'string'], (width, text) =>
    width < 4 || Buffer.byteLength(text) <= width ? text : `${bytes(text, 0, width - 3)}...`,
  ),
  initials: ofText((text) => text.match(/(?<!\S)\S/gu)?.join('') ?? ''),
  plural: fn(['string', 'string', 'int'], (one, many, count) => (count === 1 ? one : many)),
  repeat: fn(['int', 'string'], repeat),
  indent: fn(['int', 'string'], indent),
  nindent: fn(['int', 'string'], (width, text, budget) => `\n${indent(width, text, budget)}`),
  replace: fn(['string', 'string', 'string'], (old, added, text, budget) =>
    joined(old ? text.split(old) : ['', ...text, ''], added, budget),
  ),
  quote: fn(['...any'], (values) => textsOf(values).map(quote).join(' ')),
  squote: fn(['...any'], (values) =>
    textsOf(values)
      .map((text) => `'${text}'`)
      .join(' '),
  ),
  cat: fn(['...any'], (values) => textsOf(values).join(' ')),
  toString: fn(['any'], show),
  toStrings: fn(['any'], textsOf),
  join: fn(['string', 'any'], (separator, items, budget) => joined(textsOf(items), separator, budget)),
  splitList: ofTwo((separator, text) => split(separator, text)),
  split: ofTwo((separator, text) => numbered(split(separator, text))),
  splitn: fn(['string', 'int', 'string'], (separator, most, text) => numbered(split(separator, text, most))),
  base: ofText((path) => posix.basename(path) || (path ? '/' : '.')),
  dir: ofText((path) => tidyPath(path.slice(0, path.lastIndexOf('/') + 1))),
  clean: ofText(tidyPath),
  ext: ofText((path) => (path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : '')),
  isAbs: ofText((path) => path.startsWith('/')),
  normalize: ofText(normalizeName),
  slugify: fn(['...any'], slugify),
};
