/** Values as Go's fmt writes them. */
import type { Budget } from './budget.js';
import { quote } from './literals.js';
import { isNil, sortedEntries, TemplateError, typeName, type Value, Version } from './values.js';

/** As `%v`. */
export function show(value: Value): string {
  return eachScalar(value, (scalar) => {
    if (isNil(scalar)) return '<nil>';
    return typeof scalar === 'number' ? float(scalar, 'g', undefined) : String(scalar);
  });
}

function eachScalar(value: Value, write: (scalar: Value) => string): string {
  if (Array.isArray(value)) return `[${value.map((item) => eachScalar(item, write)).join(' ')}]`;
  if (value instanceof Version) return write(value.get('String'));
  if (!(value instanceof Map)) return write(value);
  return `map[${sortedEntries(value)
    .map(([key, item]) => `${write(key)}:${eachScalar(item, write)}`)
    .join(' ')}]`;
}

/** A number with all its digits and no exponent. */
function plainFloat(value: number): string {
  return value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 });
}

function float(value: number, verb: string, precision: number | undefined): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf';
  const withExponent = (text: string): string => text.replace(/(?<=e[-+])\d$/, '0$&');
  if (verb === 'e') return withExponent(value.toExponential(precision ?? 6));
  if (verb === 'f') return fixed(value, precision ?? 6);
  const rounded = precision === undefined ? value : Number(value.toPrecision(precision || 1));
  const exponent = Number(rounded.toExponential().split('e')[1]);
  return exponent < -4 || exponent >= (precision === undefined ? 6 : precision || 1)
    ? withExponent(rounded.toExponential())
    : plainFloat(rounded);
}

/** Go rounds an exact half to the even digit, where `toFixed` rounds it up. */
function fixed(value: number, digits: number): string {
  if (Math.abs(value) >= 1e21) return `${BigInt(value)}${(0).toFixed(digits).slice(1)}`;
  const [, kept] = new RegExp(`^(-?\\d+\\.\\d{${digits}})50*$`).exec(value.toFixed(100)) ?? [];
  const down = kept?.replace(/\.$/, '');
  return down && /[02468]$/.test(down) ? down : value.toFixed(digits);
}

interface Verb {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly letter: string;
}

const BASES: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, x: 16 };
const DIRECTIVE = /%([-+# 0]*)(\d*)(?:\.(\d*))?(?:\[(\d+)\])?(.?)/gsu;

/** As `fmt.Sprintf`, with its remarks on arguments that do not fit. */
export function printf(format: string, args: readonly Value[], budget: Budget): string {
  let next = 0;
  let isIndexed = false;
  let length = 0;
  const text = format.replace(
    DIRECTIVE,
    (written, flags: string, width: string, digits?: string, index?: string, letter = '') => {
      if (letter === '%' || letter === '') return letter || '%!(NOVERB)';
      const precision = digits === undefined ? undefined : Number(digits);
      if ('*[Up'.includes(letter) || flags.includes('#') || (precision ?? 0) > 99) {
        throw new TemplateError(`kustard's printf does not have ${written}`, 'unsupported');
      }
      if (index) [next, isIndexed] = [Number(index) - 1, true];
      if (next < 0 || next >= args.length) return `%!${letter}(${index ? 'BADINDEX' : 'MISSING'})`;
      const value = args[next++];
      const size = budget.weigh(value) * (typeof value === 'object' ? 1 + Number(width) : 1) + Number(width);
      length += size;
      budget.fit(size, length);
      const verb = { flags, width: Number(width), precision, letter };
      return letter === 'T'
        ? typeName(value)
        : eachScalar(value, (scalar) => padded(formatted(scalar, verb), scalar, verb));
    },
  );
  const extra = isIndexed ? [] : args.slice(next);
  return extra.length > 0 ? `${text}%!(EXTRA ${extra.map(withType).join(', ')})` : text;
}

function withType(value: Value): string {
  return isNil(value) ? '<nil>' : `${typeName(value)}=${show(value)}`;
}

function formatted(value: Value, { letter, precision, flags }: Verb): string {
  const kind = 'XEFG'.includes(letter) ? letter.toLowerCase() : letter;
  const cased = (text: string): string => (kind === letter ? text : text.toUpperCase());
  const signed = (text: string): string =>
    /^[-+]/.test(text) || letter === 'v' ? text : (/\+/.exec(flags) ?? / /.exec(flags) ?? '') + text;
  if (typeof value === 'string' && 'vsqx'.includes(kind)) {
    const cut = precision === undefined ? value : [...value].slice(0, precision).join('');
    return kind === 'q' ? quote(cut) : kind === 'x' ? cased(Buffer.from(cut).toString('hex')) : cut;
  }
  if (typeof value === 'bigint' && BASES[kind]) {
    return signed(cased(value.toString(BASES[kind])).replace(/\w+/, (digits) => digits.padStart(precision ?? 0, '0')));
  }
  if (typeof value === 'bigint' && kind === 'c')
    return String.fromCodePoint(value >= 0 && value <= 0x10ffff ? Number(value) : 0xfffd);
  if (typeof value === 'number' && 'vefg'.includes(kind)) return signed(cased(float(value, kind, precision)));
  return kind === 'v' || (kind === 't' && typeof value === 'boolean') ? show(value) : `%!${letter}(${withType(value)})`;
}

function padded(text: string, value: Value, { flags, width }: Verb): string {
  const lacking = Math.max(0, width && width - [...text].length);
  if (flags.includes('-')) return text + ' '.repeat(lacking);
  if (!flags.includes('0')) return ' '.repeat(lacking) + text;
  return text.replace(typeof value === 'string' ? /^/ : /^[-+ ]?/, (sign) => sign + '0'.repeat(lacking));
}
