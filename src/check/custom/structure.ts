/** Walks a custom resource along the schema of its CustomResourceDefinition. */
import { addTo, remembered } from '../../collections/groups.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { OBJECT_META } from '../../kubernetes/api/table.js';
import { labelsAndAnnotations } from '../builtin/rules/metadata.js';
import { checkStructure } from '../builtin/structure.js';
import type { Finding } from '../findings/finding.js';
import { fields, listed, required } from '../values/checks.js';
import { type Entry, Field } from '../values/field.js';
import { hasType, isValueType } from '../values/types.js';
import { checkConstraints } from './constraints.js';
import { type Schema, schemaOfField } from './schema.js';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
/** Bounds the search for a hint. */
const MOST_PROPERTIES = 300;
const OF_EVERY_OBJECT = new Set(['apiVersion', 'kind', 'metadata']);

const embeddedObject = fields({ metadata: labelsAndAnnotations }, required('apiVersion', 'kind'));

/** Reports the fields that the server would drop. */
export function refuseUnknownFields(field: Field, schema: Schema, keepsUnknown = schema[PRESERVE]): void {
  const { items } = schema;
  if (items) for (const item of field.items) refuseUnknownFields(item, items, keepsUnknown || items[PRESERVE]);
  if (schema.type !== 'object') return;
  const isObject = !field.parent || schema['x-kubernetes-embedded-resource'];
  for (const child of field.entries) {
    const known = schemaOfField(schema, child.key);
    if (isObject && OF_EVERY_OBJECT.has(child.key)) {
      if (child.key === 'metadata') checkStructure(child, OBJECT_META);
    } else if (known) refuseUnknownFields(child, known);
    else if (!keepsUnknown) child.report('unknown-field', 'is not a known field', hintFor(child, schema));
  }
}

const outlines = new WeakMap<Schema, { readonly names: string[]; readonly holders: Map<string, string[]> }>();

/** Suggests a property of nearly that name, or the one property that has a field of that name. */
function hintFor(field: Entry, schema: Schema): string | undefined {
  const { names, holders } = remembered(outlines, schema, () => {
    const properties = Object.entries(schema.properties ?? {}).slice(0, MOST_PROPERTIES);
    const holders = new Map<string, string[]>();
    for (const [name, inner] of properties) for (const key in inner?.properties) addTo(holders, key, name);
    return { names: properties.map(([name]) => name), holders };
  });
  const [holder, second] = holders.get(field.key) ?? [];
  return didYouMean(field.shownKey, names) ?? (holder && !second ? `It belongs in ${holder}.` : undefined);
}

/** What one alternative of a schema would find, without reporting it. */
function tryOut(field: Field, schema: Schema): Finding[] {
  const subject = { ...field.subject, findings: [] };
  checkValue(new Field(field.node, subject, field.parent, field.key), schema ?? {}, []);
  return subject.findings;
}

function checkAlternatives(field: Field, alternatives: readonly Schema[], most: number): void {
  const fitting = alternatives.filter((alternative) => tryOut(field, alternative).length === 0).length;
  if (fitting >= 1 && fitting <= most) return;
  const keys = new Set(alternatives.flatMap((alternative) => alternative?.required ?? []));
  const hint = keys.size > 1 ? `It takes one of ${listed([...keys], 'and')}.` : undefined;
  field.report('conflict', `fits ${fitting ? 'more than one' : 'none'} of the forms that its schema allows`, hint);
}

/** `ruled` gathers the values that have CEL rules. */
export function checkValue(field: Field, schema: Schema, ruled: [Field, Schema][]): void {
  if (!field.exists && schema.nullable) return;
  const type = schema['x-kubernetes-int-or-string'] ? 'int-or-string' : (schema.type ?? '');
  if (isValueType(type) && !hasType(field, type)) return;
  checkConstraints(field, schema);
  if (schema['x-kubernetes-embedded-resource']) embeddedObject(field);
  if (schema['x-kubernetes-validations']) ruled.push([field, schema]);
  if (schema.items) for (const item of field.items) checkValue(item, schema.items, ruled);
  for (const child of field.entries) {
    const known = schemaOfField(schema, child.key);
    if (known) checkValue(child, known, ruled);
  }
  for (const part of schema.allOf ?? []) checkValue(field, part ?? {}, ruled);
  if (schema.anyOf?.length) checkAlternatives(field, schema.anyOf, Infinity);
  if (schema.oneOf?.length) checkAlternatives(field, schema.oneOf, 1);
  if (schema.not && tryOut(field, schema.not).length === 0)
    field.report('conflict', 'has a form that its schema rules out');
}
