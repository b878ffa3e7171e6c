/** Base64 and base32, hashes, JSON and YAML. */
import { hash } from 'node:crypto';
import { KustardError } from '../../../diagnostics/error.js';
import { fromValue, type JsonOptions, writeJson } from '../../../yaml/json.js';
import { isAmbiguous } from '../../../yaml/scalars.js';
import { mapScalars, type Node } from '../../../yaml/tree.js';
import { writeDocuments } from '../../../yaml/write.js';
import { inlineString } from '../../../yaml/write-scalar.js';
import { readYaml } from '../../read-yaml.js';
import { type Budget, STEP } from '../budget.js';
import { dataOf, withSortedKeys } from '../data.js';
import { fail, TemplateError, type Value } from '../values.js';
import { type Functions, fn, type TemplateFunction } from './define.js';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

function toBase32(text: string): string {
  const bits = Array.from(Buffer.from(text), (byte) => byte.toString(2).padStart(8, '0')).join('');
  const digits = bits.replace(/.{1,5}/g, (five) => BASE32[Number.parseInt(five.padEnd(5, '0'), 2)] as string);
  return digits.padEnd(Math.ceil(digits.length / 8) * 8, '=');
}

function fromBase32(text: string): string {
  const bits = text.replaceAll('=', '').replace(/./gs, (digit) => BASE32.indexOf(digit).toString(2).padStart(5, '0'));
  return Buffer.from(Array.from(bits.match(/.{8}/g) ?? [], (byte) => Number.parseInt(byte, 2))).toString();
}

const toBase64 = (text: string): string => Buffer.from(text).toString('base64');

/** For bad input sprig gives the text of Go's error, which nobody means to deploy. */
function decoder(decode: (text: string) => string, encode: (text: string) => string): TemplateFunction {
  return fn(['string'], (text) => {
    const digits = text.replace(/[\r\n]/g, '');
    const decoded = decode(digits);
    if (encode(decoded) !== digits) throw new TemplateError('the argument is no encoded text', 'unsupported');
    return decoded;
  });
}

function adler32(text: string): string {
  let [low, high] = [1, 0];
  for (const byte of Buffer.from(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return String(high * 65536 + low);
}

const treeOf = (value: Value): Node => fromValue(withSortedKeys(value));
const hasher = (algorithm: string): TemplateFunction => fn(['string'], (text) => hash(algorithm, text));
const jsonWriter = (options: JsonOptions): TemplateFunction =>
  fn(['any'], (value) => writeJson(treeOf(value), options));

/** Go prefers single quotes, and keeps double ones for what would read as another type or needs escapes. */
function toYaml(value: Value): string {
  const tree = mapScalars(treeOf(value), (scalar) => {
    const needsQuotes =
      scalar.type === 'string' &&
      !isAmbiguous(scalar.text) &&
      inlineString(scalar.text, 'plain', false) !== scalar.text;
    return needsQuotes && /^\P{Cc}+$/u.test(scalar.text) ? scalar.with({ style: 'single' }) : scalar;
  });
  return writeDocuments([tree]).replace(/\n$/, '');
}

function fromYaml(text: string, budget: Budget): Value {
  budget.spend(STEP * text.length);
  try {
    const [document] = readYaml({ name: 'the argument', text });
    const value = document ? dataOf(document) : null;
    budget.weigh(value);
    return value;
  } catch (error) {
    if (!(error instanceof KustardError)) throw error;
    return fail(error.reason);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export const ENCODINGS: Functions = {
  b64enc: fn(['string'], toBase64),
  b64dec: decoder((text) => Buffer.from(text, 'base64').toString(), toBase64),
  b32enc: fn(['string'], toBase32),
  b32dec: decoder(fromBase32, toBase32),
  sha1sum: hasher('sha1'),
  sha256sum: hasher('sha256'),
  sha512sum: hasher('sha512'),
  adler32sum: fn(['string'], adler32),
  toJson: jsonWriter({ goEscapes: true }),
  toPrettyJson: jsonWriter({ goEscapes: true, indent: '  ' }),
  toRawJson: jsonWriter({}),
  fromJson: fn(['string'], (text, budget) => (isJson(text) ? fromYaml(text, budget) : null)),
  mustFromJson: fn(['string'], (text, budget) =>
    isJson(text) ? fromYaml(text, budget) : fail('the argument is not JSON'),
  ),
  toYaml: fn(['any'], (value) => toYaml(value)),
  fromYaml: fn(['string'], (text, budget) => {
    const value = fromYaml(text, budget) ?? new Map();
    return value instanceof Map ? value : fail('the argument holds no map');
  }),
  fromYamlArray: fn(['string'], (text, budget) => {
    const value = fromYaml(text, budget) ?? [];
    return Array.isArray(value) ? value : fail('the argument holds no list');
  }),
};
