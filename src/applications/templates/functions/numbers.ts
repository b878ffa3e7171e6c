import { type Budget, STEP } from '../budget.js';
import { readFloat, readInteger } from '../literals.js';
import { fail, type Value } from '../values.js';
import { type Functions, fn, type TemplateFunction } from './define.js';

/** sprig takes whatever is no number for 0. */
export function toInteger(value: Value): bigint {
  if (typeof value === 'string') return readInteger(value.replace(/(?<=\d)\.0+$/, '')) ?? 0n;
  if (typeof value === 'number') return Number.isFinite(value) ? BigInt.asIntN(64, BigInt(Math.trunc(value))) : 0n;
  return typeof value === 'object' || value === undefined ? 0n : BigInt(value);
}

function toFloat(value: Value): number {
  if (typeof value === 'string') return readFloat(value) ?? 0;
  return typeof value === 'object' || value === undefined ? 0 : Number(value);
}

type Operation = (a: bigint, b: bigint) => bigint;

function folded(operation: Operation, values: readonly Value[]): bigint {
  return values.map(toInteger).reduce((a, b) => BigInt.asIntN(64, operation(a, b)));
}

const ofMany = (operation: Operation): TemplateFunction =>
  fn(['any', '...any'], (first, rest) => folded(operation, [first, ...rest]));
const ofTwo = (operation: Operation): TemplateFunction => fn(['any', 'any'], (a, b) => folded(operation, [a, b]));
const divisor = (value: bigint): bigint => value || fail('it divides by zero');

/** From `start` up or down to `stop`, which is left out. */
function steps(start: number, stop: number, step: number, budget: Budget): bigint[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  budget.fit(length * STEP, length);
  return Array.from({ length }, (_, at) => BigInt(start + at * step));
}

/** `seq [START [STEP]] END`, as the program of that name, on one line. */
function seq(args: readonly number[], budget: Budget): string {
  const [start, end] = [args.length > 1 ? args[0] : 1, args.at(-1)];
  if (start === undefined || end === undefined || args.length > 3) return '';
  const direction = end < start ? -1 : 1;
  return steps(start, end + direction, args.length === 3 ? (args[1] as number) : direction, budget).join(' ');
}

function round(value: Value, digits: number): number {
  const scaled = toFloat(value) * 10 ** digits;
  return (scaled % 1 >= 0.5 ? Math.ceil(scaled) : Math.floor(scaled)) / 10 ** digits;
}

const isAbove = (a: bigint, b: bigint): boolean => a > b;
const max = ofMany((a, b) => (isAbove(a, b) ? a : b));

export const NUMBERS: Functions = {
  int: fn(['any'], toInteger),
  int64: fn(['any'], toInteger),
  float64: fn(['any'], toFloat),
  atoi: fn(['string'], (text) => (/^[-+]?\d{1,18}$/.test(text) ? BigInt(text) : 0n)),
  add: fn(['...any'], (values) => folded((a, b) => a + b, [0n, ...values])),
  add1: fn(['any'], (value) => folded((a, b) => a + b, [value, 1n])),
  sub: ofTwo((a, b) => a - b),
  mul: ofMany((a, b) => a * b),
  div: ofTwo((a, b) => a / divisor(b)),
  mod: ofTwo((a, b) => a % divisor(b)),
  max,
  biggest: max,
  min: ofMany((a, b) => (isAbove(a, b) ? b : a)),
  floor: fn(['any'], (value) => Math.floor(toFloat(value))),
  ceil: fn(['any'], (value) => Math.ceil(toFloat(value))),
  round: fn(['any', 'int'], round),
  until: fn(['int'], (count, budget) => steps(0, count, count < 0 ? -1 : 1, budget)),
  untilStep: fn(['int', 'int', 'int'], steps),
  seq: fn(['...int'], seq),
};
