/** The values of a Go template, and what Go does with them. */
import { compareText } from '../../collections/compare-text.js';

/**
 * A bigint is one of Go's integers, and a number a float64, as every number from YAML or JSON is. `null` is a nil that
 * a map or list holds, and `undefined` is what a missing key gives.
 */
export type Value = string | boolean | bigint | number | null | undefined | Value[] | Dict;
export type Dict = Map<string, Value>;

/** Go's `map[string]string`, as labels are. A missing key's zero is the empty string, and sprig takes it for no dict. */
export class StringMap extends Map<string, Value> {}

/** What `semver` gives. It is written as its field `String`. */
export class Version extends Map<string, Value> {}

/** A template that Go refuses too, unless it is `unsupported`. The offset is that of the action in the template. */
export class TemplateError extends Error {
  offset: number | undefined;

  constructor(
    message: string,
    readonly kind: 'invalid' | 'missing-key' | 'unsupported' = 'invalid',
  ) {
    super(message);
  }

  at(offset: number): this {
    this.offset ??= offset;
    return this;
  }
}

export function fail(message: string): never {
  throw new TemplateError(message);
}

export function isNil(value: Value): value is null | undefined {
  return value === null || value === undefined;
}

/** What `if` takes for false, and sprig for empty. */
export function isEmpty(value: Value): boolean {
  if (value instanceof Map) return value.size === 0;
  return Array.isArray(value) ? value.length === 0 : !value;
}

export function typeName(value: Value): string {
  if (isNil(value)) return '<nil>';
  if (Array.isArray(value)) return '[]interface {}';
  if (value instanceof Map) return value instanceof StringMap ? 'map[string]string' : 'map[string]interface {}';
  if (typeof value === 'string') return 'string';
  return typeof value === 'boolean' ? 'bool' : typeof value === 'bigint' ? 'int' : 'float64';
}

/** A value's kind, for a message. */
export function describe(value: Value): string {
  if (isNil(value)) return 'a missing value';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return typeof value === 'bigint' ? 'an int' : `a ${typeName(value)}`;
}

export function sortedEntries(dict: Dict): [string, Value][] {
  return [...dict].sort(([a], [b]) => compareText(a, b));
}

function emptyLike(dict: Dict): Dict {
  return dict instanceof StringMap ? new StringMap() : new Map();
}

export function deepCopy<T extends Value>(value: T): T {
  if (Array.isArray(value)) return value.map(deepCopy) as T;
  if (!(value instanceof Map)) return value;
  const copy = emptyLike(value);
  for (const [key, item] of value as Dict) copy.set(key, deepCopy(item));
  return copy as T;
}

export function deepEqual(a: Value, b: Value): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => deepEqual(item, b[at]));
  if (!(a instanceof Map && b instanceof Map)) return (a ?? null) === (b ?? null);
  return a.size === b.size && [...a].every(([key, item]) => b.has(key) && deepEqual(item, b.get(key)));
}

/** Merges into `target` as mergo does. Maps merge at every depth. Without `overwrite`, only empty values give way. */
export function mergeInto(target: Dict, source: Dict, overwrite: boolean): Dict {
  for (const [key, value] of source) {
    const old = target.get(key);
    if (value instanceof Map && old instanceof Map) mergeInto(old, value, overwrite);
    else if (isNil(value) ? overwrite : isEmpty(old) || overwrite) target.set(key, value);
  }
  return target;
}
