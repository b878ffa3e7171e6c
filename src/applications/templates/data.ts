/** Between a template's values and YAML. */
import { toValue } from '../../yaml/json.js';
import type { Node } from '../../yaml/tree.js';
import { sortedEntries, type Value } from './values.js';

/** As Go decodes JSON into a value of any type, so every number is a float. */
export function dataOf(node: Node): Value {
  if (node.kind === 'list') return node.items.map(dataOf);
  if (node.kind === 'map') return new Map(node.entries().map(([key, value]) => [key, dataOf(value)]));
  return toValue(node) as Value;
}

/** With each map's keys in the order in which Go writes them, and no missing value. */
export function withSortedKeys(value: Value): Value {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  return value instanceof Map
    ? new Map(sortedEntries(value).map(([key, item]) => [key, withSortedKeys(item)]))
    : (value ?? null);
}
