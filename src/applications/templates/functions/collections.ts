/** sprig's lists, dicts and defaults. */
import { compareText } from '../../../collections/compare-text.js';
import type { Budget } from '../budget.js';
import { show } from '../format.js';
import {
  type Dict,
  deepCopy,
  deepEqual,
  fail,
  isEmpty,
  isNil,
  mergeInto,
  sortedEntries,
  typeName,
  type Value,
} from '../values.js';
import { asType, type Functions, fn, shallow, type TemplateFunction } from './define.js';
import { toInteger } from './numbers.js';
import { textsOf } from './strings.js';

function has(wanted: Value, items: readonly Value[], budget: Budget): boolean {
  budget.spend(budget.weigh(wanted) * items.length * 4);
  return items.some((item) => deepEqual(item, wanted));
}

function slice(items: Value[], bounds: readonly Value[]): Value {
  const [start = 0, end = items.length] = bounds.map((bound) => Number(toInteger(bound)));
  if (items.length === 0) return null;
  return start < 0 || start > end || end > items.length ? fail('the bounds are out of range') : items.slice(start, end);
}

function chunk(size: number, items: Value[]): Value {
  if (size < 1) fail('the size must be at least 1');
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

function dict(args: readonly Value[], budget: Budget): Dict {
  const made: Dict = new Map();
  for (let at = 0; at < args.length; at += 2) {
    budget.weigh(args[at]);
    made.set(show(args[at]), at + 1 < args.length ? args[at + 1] : '');
  }
  return made;
}

/** `dig KEY… DEFAULT DICT`. */
function dig(args: readonly Value[]): Value {
  if (args.length < 3) fail('it takes keys, a default and a dict');
  let found = args.at(-1);
  for (const key of args.slice(0, -2)) {
    const holder = asType(found, 'dict');
    if (!holder.has(asType(key, 'string'))) return args.at(-2);
    found = holder.get(key as string) ?? null;
  }
  return found;
}

function merger(overwrite: boolean): TemplateFunction {
  // The copy keeps a source that shares parts with the target from growing while it is read.
  return fn(['dict', '...dict'], (target, sources) =>
    deepCopy(sources).reduce((all, one) => mergeInto(all, one, overwrite), target),
  );
}

function chosen(from: Dict, keys: readonly string[], wanted: boolean): Dict {
  const named = new Set(keys);
  return new Map([...from].filter(([key]) => named.has(key) === wanted));
}

function kindOf(value: Value): string {
  if (isNil(value)) return 'invalid';
  return Array.isArray(value) ? 'slice' : value instanceof Map ? 'map' : typeName(value);
}

const list = shallow(fn(['...any'], (items) => items));
const append = fn(['list', 'any'], (items, item) => [...items, item]);

export const COLLECTIONS: Functions = {
  default: shallow(fn(['any', '...any'], (fallback, [given]) => (isEmpty(given) ? fallback : given))),
  empty: shallow(fn(['any'], isEmpty)),
  coalesce: shallow(fn(['...any'], (values) => values.find((value) => !isEmpty(value)))),
  all: shallow(fn(['...any'], (values) => !values.some(isEmpty))),
  any: shallow(fn(['...any'], (values) => !values.every(isEmpty))),
  ternary: shallow(fn(['any', 'any', 'bool'], (yes, no, condition) => (condition ? yes : no))),
  fail: fn(['string'], fail),
  kindOf: shallow(fn(['any'], kindOf)),
  kindIs: shallow(fn(['string', 'any'], (kind, value) => kind === kindOf(value))),
  typeOf: shallow(fn(['any'], typeName)),
  typeIs: shallow(fn(['string', 'any'], (type, value) => type === typeName(value))),
  deepEqual: fn(['any', 'any'], deepEqual),
  deepCopy: fn(['any'], deepCopy),

  list,
  tuple: list,
  first: shallow(fn(['list'], (items) => items[0])),
  last: shallow(fn(['list'], (items) => items.at(-1))),
  rest: fn(['list'], (items) => items.slice(1)),
  initial: fn(['list'], (items) => items.slice(0, -1)),
  append,
  push: append,
  prepend: fn(['list', 'any'], (items, item) => [item, ...items]),
  concat: fn(['...list'], (lists) => lists.flat()),
  reverse: fn(['list'], (items) => items.toReversed()),
  compact: fn(['list'], (items) => items.filter((item) => !isEmpty(item))),
  uniq: fn(['list'], (items, budget) => items.filter((item, at) => !has(item, items.slice(0, at), budget))),
  without: fn(['list', '...any'], (items, unwanted, budget) => items.filter((item) => !has(item, unwanted, budget))),
  has: fn(['any', 'any'], (item, items, budget) => !isNil(items) && has(item, asType(items, 'list'), budget)),
  slice: fn(['list', '...any'], slice),
  chunk: fn(['int', 'list'], chunk),
  sortAlpha: fn(['any'], (items) => textsOf(items).sort(compareText)),

  dict: shallow(fn(['...any'], dict)),
  get: shallow(fn(['dict', 'string'], (from, key) => (from.has(key) ? from.get(key) : ''))),
  set: shallow(fn(['dict', 'string', 'any'], (into, key, value) => into.set(key, value))),
  unset: shallow(
    fn(['dict', 'string'], (from, key) => {
      from.delete(key);
      return from;
    }),
  ),
  hasKey: shallow(fn(['dict', 'string'], (from, key) => from.has(key))),
  dig: shallow(fn(['...any'], dig)),
  pluck: shallow(
    fn(['string', '...dict'], (key, dicts) => dicts.filter((one) => one.has(key)).map((one) => one.get(key))),
  ),
  keys: fn(['...dict'], (dicts) => dicts.flatMap((one) => sortedEntries(one).map(([key]) => key))),
  values: fn(['dict'], (from) => sortedEntries(from).map(([, value]) => value)),
  pick: fn(['dict', '...string'], (from, keys) => chosen(from, keys, true)),
  omit: fn(['dict', '...string'], (from, keys) => chosen(from, keys, false)),
  merge: merger(false),
  mergeOverwrite: merger(true),
};
