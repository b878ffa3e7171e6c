import { resolvePlain } from '../../yaml/scalars.js';
import type { Field } from './field.js';

export type ValueType = 'string' | 'boolean' | 'integer' | 'number' | 'int-or-string' | 'array' | 'object';

const TYPES: Readonly<Record<ValueType, { readonly test: (field: Field) => boolean; readonly expected: string }>> = {
  string: { test: (field) => field.isText, expected: 'text' },
  boolean: { test: (field) => field.boolean !== undefined, expected: 'true or false' },
  integer: { test: (field) => Number.isInteger(field.number), expected: 'a whole number' },
  number: { test: (field) => field.number !== undefined, expected: 'a number' },
  'int-or-string': {
    test: (field) => field.isText || Number.isInteger(field.number),
    expected: 'a whole number or text',
  },
  array: { test: (field) => field.node?.kind === 'list', expected: 'a list' },
  object: { test: (field) => field.node?.kind === 'map', expected: 'a map' },
};

function typeHint(field: Field, type: ValueType): string | undefined {
  const { node } = field;
  if (type === 'array' && node?.kind === 'map') return 'Start each item with "- ".';
  if (node?.kind !== 'scalar' || !field.exists) return undefined;
  if (type === 'string') return 'Put it in quotes.';
  const unquoted = resolvePlain(node.text);
  const wouldFit = type === 'boolean' ? unquoted === 'bool' : /^(integer|number)$/.test(type) && unquoted === 'int';
  if (wouldFit && field.isText) return 'Leave out the quotes.';
  return type === 'boolean' && /^(yes|no|on|off)$/i.test(node.text)
    ? 'A kustomization reads this word as text.'
    : undefined;
}

/** Whether the value has the type. If not, that is reported. */
export function hasType(field: Field, type: ValueType): boolean {
  const { test, expected } = TYPES[type];
  if (test(field)) return true;
  field.mustBe('type', expected, typeHint(field, type));
  return false;
}

export function isValueType(type: string): type is ValueType {
  return Object.hasOwn(TYPES, type);
}
