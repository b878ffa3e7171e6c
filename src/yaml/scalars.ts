import { KustardError } from '../diagnostics/error.js';
import { canonicalTimestamp } from './timestamps.js';
import type { Scalar, ScalarType } from './tree.js';

function spellings(type: ScalarType, words: string): [string, ScalarType][] {
  return words.split(' ').map((word) => [word, type]);
}

const WORDS = new Map([
  ...spellings('bool', 'true True TRUE false False FALSE'),
  ...spellings('null', ' ~ null Null NULL'),
  ...spellings('float', '.nan .NaN .NAN .inf .Inf .INF +.inf +.Inf +.INF -.inf -.Inf -.INF'),
]);
const LONGEST_WORD = 5;

const SMALL_DECIMAL = /^(?:0|-?[1-9]\d{0,14})$/;
const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|0|[1-9]\d*)$/;
/** go-yaml also takes a sign after the prefix. */
const SIGN_AFTER_PREFIX = /^(0[bo])([-+])/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const STRAY_UNDERSCORE = /(?<!\d)_|_(?!\d)/;

const YAML_1_1_WORDS = new Set('y Y yes Yes YES n N no No NO on On ON off Off OFF << ='.split(' '));
/** Numbers of any size, base 60 and dates, as YAML 1.1 or 1.2 has them. Underscores are taken out first. */
const NUMBER_ELSEWHERE = /^[-+]?(?:0x[\da-fA-F]*|0o[0-7]+|0b[01]*|\d+:[\d:]*\d(?:\.\d*)?)$/;
const DATE_ELSEWHERE =
  /^\d{4}-\d\d?-\d\d?(?:(?:[Tt]|[ \t]+)\d\d?:\d\d?:\d\d?(?:\.\d*)?[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?)?)?$/;
const NOT_BASE_60 = /:(?![0-5]?\d(?!\d))/;

function startsLikeNumber(text: string): boolean {
  const code = text.charCodeAt(0);
  return (code >= 0x30 && code <= 0x39) || code === 0x2b || code === 0x2d || code === 0x2e;
}

/** What go-yaml v3, kustomize's reader, makes of a scalar without quotes or a tag. */
export function resolvePlain(text: string): ScalarType {
  const word = text.length <= LONGEST_WORD ? WORDS.get(text) : undefined;
  if (word) return word;
  if (!startsLikeNumber(text)) return 'string';
  if (SMALL_DECIMAL.test(text)) return 'int';
  if (canonicalTimestamp(text)) return 'timestamp';
  if (text[0] === '.' && STRAY_UNDERSCORE.test(text)) return 'string';
  if (integerOf(text) !== undefined) return 'int';
  const digits = text.replaceAll('_', '');
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? 'float' : 'string';
}

/** Whether a string needs quotes to stay a string under go-yaml v2 or v3, YAML 1.1 or YAML 1.2. */
export function isAmbiguous(text: string): boolean {
  if (text.length <= LONGEST_WORD && (WORDS.has(text) || YAML_1_1_WORDS.has(text))) return true;
  if (!startsLikeNumber(text)) return false;
  if (resolvePlain(text) !== 'string' || DATE_ELSEWHERE.test(text)) return true;
  const digits = text.replaceAll('_', '');
  return FLOAT.test(digits) || (NUMBER_ELSEWHERE.test(digits) && !NOT_BASE_60.test(digits));
}

/** The value of a text that Go reads as a signed or unsigned 64-bit integer. */
function integerOf(text: string): bigint | undefined {
  const match = INTEGER.exec(text.replaceAll('_', '').replace(SIGN_AFTER_PREFIX, '$2$1'));
  if (!match) return undefined;
  const [, sign, body = ''] = match;
  // BigInt takes more than linear time, so a text that is surely too long does not get there.
  if (body.replace(/^0[xob]?0*/i, '').length > 64) return undefined;
  const size = BigInt(/^0\d/.test(body) ? `0o${body}` : body);
  if (sign === '-') return size <= 2n ** 63n ? -size : undefined;
  return size < 2n ** (sign ? 63n : 64n) ? size : undefined;
}

function numberText(text: string): string {
  if (SMALL_DECIMAL.test(text)) return text;
  const integer = integerOf(text);
  if (integer !== undefined) return String(integer);
  const float = Number(text.replaceAll('_', ''));
  if (!Number.isFinite(float)) return text;
  return Object.is(float, -0) ? '-0' : String(float);
}

/** A value as Go's encoding/json prints it, but without quotes. Infinity and NaN keep their spelling. */
export function canonicalText({ text, type }: Scalar): string {
  switch (type) {
    case 'string':
      return text;
    case 'null':
      return 'null';
    case 'bool':
      return text.toLowerCase();
    case 'timestamp':
      return canonicalTimestamp(text) ?? text;
    default:
      return numberText(text);
  }
}

/** The canonical text of a null, boolean or number, which is sure to be valid JSON. */
export function jsonLiteral(scalar: Scalar): string {
  const text = canonicalText(scalar);
  if (scalar.type === 'null' || (scalar.type === 'bool' ? WORDS.get(text) === 'bool' : isFiniteNumber(text)))
    return text;
  const reason =
    WORDS.get(text) === 'float'
      ? 'infinity and NaN cannot be written as JSON, so Kubernetes cannot take this value'
      : `this value is not a valid ${scalar.type}`;
  throw new KustardError(reason, scalar, 'Put it in quotes if it is meant as text.');
}

function isFiniteNumber(text: string): boolean {
  return FLOAT.test(text) && Number.isFinite(Number(text));
}

export function isNumber({ type }: Scalar): boolean {
  return type === 'int' || type === 'float';
}
