import { apiField, apiKind, OBJECT_META } from './table.js';

/** `either` takes a number, or text that is none, such as a port's name. A `quantity` may be a number in quotes too. */
export type FieldType = 'text' | 'number' | 'boolean' | 'either' | 'quantity';

const SCALARS: Readonly<Record<string, FieldType>> = {
  string: 'text',
  bytes: 'text',
  time: 'text',
  int32: 'number',
  int64: 'number',
  double: 'number',
  boolean: 'boolean',
  'int-or-string': 'either',
  quantity: 'quantity',
};

function typeBelow(type: string, step: string | number): string | undefined {
  if (type.startsWith('[]')) return typeof step === 'number' ? type.slice(2) : undefined;
  return type.startsWith('{}') ? type.slice(2) : apiField(type, String(step))?.type;
}

/**
 * What an API server takes in a scalar field. Numbers in the path are list indexes. Of a custom resource only
 * `metadata` is known.
 */
export function fieldType(apiVersion: string, kind: string, path: readonly (string | number)[]): FieldType | undefined {
  const inMetadata = path[0] === 'metadata';
  let type = inMetadata ? OBJECT_META : apiKind(apiVersion, kind)?.type;
  for (const step of inMetadata ? path.slice(1) : path) type &&= typeBelow(type, step);
  return type ? SCALARS[type] : undefined;
}
