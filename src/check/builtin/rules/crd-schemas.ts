/** What Kubernetes asks of the schema in a CustomResourceDefinition: chiefly that each field has a type. */
import { type Check, demand, each, fields, oneOf, refuseRepeats, required } from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import { patternOf } from '../../values/patterns.js';
import { hasType, isValueType } from '../../values/types.js';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
const unsupported: Check = (field) => field.report('crd-schema', 'is not supported in a CustomResourceDefinition');

const listMapKeys: Check = (keys) => {
  const list = keys.parent as Field;
  if (list.get('x-kubernetes-list-type').text !== 'map') keys.report('crd-schema', 'needs x-kubernetes-list-type: map');
  refuseRepeats(keys.items);
  const needed = list.get('items', 'required').items.map(({ text }) => text);
  for (const key of keys.items) {
    const property = list.get('items', 'properties', key.text);
    if (!property.exists) key.mustBe('crd-schema', 'a property of the items');
    else if (!needed.includes(key.text) && !property.get('default').exists)
      key.mustBe('crd-schema', 'a property that is required or has a default');
  }
};

function onlyFor(type: string, check: Check): Check {
  return (field) => {
    check(field);
    if (field.parent?.get('type').text !== type) field.report('crd-schema', `needs type: ${type}`);
  };
}

/** The alternatives of a schema only constrain values. The one exception spells out int-or-string. */
const alternatives: Check = (list) => {
  const types = list.items.map((item) => item.get('type'));
  if (list.key === 'anyOf' && types.map(({ text }) => text).join() === 'integer,string') return;
  for (const type of types) if (type.isSet) type.report('crd-schema', `cannot be set in ${list.key}`);
};

const keywords = fields({
  allOf: alternatives,
  anyOf: alternatives,
  oneOf: alternatives,
  type: oneOf('object', 'array', 'string', 'integer', 'number', 'boolean'),
  $ref: unsupported,
  id: unsupported,
  definitions: unsupported,
  dependencies: unsupported,
  patternProperties: unsupported,
  additionalItems: unsupported,
  uniqueItems: (field) => field.boolean && unsupported(field),
  [PRESERVE]: (field) => field.boolean === false && field.mustBe('crd-schema', 'true or left out'),
  pattern: (field) =>
    field.isText && !patternOf(field.text) && field.mustBe('crd-schema', 'a regular expression as Go reads them'),
  items: (field) => hasType(field, 'object'),
  additionalProperties(field) {
    if (field.boolean !== true && field.parent?.get('properties').entries.length)
      field.report('crd-schema', 'cannot be set together with properties');
    if (field.boolean === undefined) hasType(field, 'object');
  },
  default(field) {
    const type = field.parent?.get('type').text ?? '';
    const choices = field.parent?.get('enum').items ?? [];
    if (isValueType(type) && hasType(field, type) && choices.length > 0)
      oneOf(...choices.map(({ text }) => text))(field);
  },
  'x-kubernetes-list-type': onlyFor('array', (field) => {
    oneOf('atomic', 'set', 'map')(field);
    if (field.text === 'map')
      demand((field.parent as Field).get('x-kubernetes-list-map-keys'), 'in a list of the type map');
  }),
  'x-kubernetes-list-map-keys': listMapKeys,
  'x-kubernetes-map-type': onlyFor('object', oneOf('atomic', 'granular')),
  'x-kubernetes-validations': each(required('rule')),
});

function checkSchema(schema: Field): void {
  if (schema.exists && schema.node?.kind !== 'map') return;
  keywords(schema);
  const [type, items, values] = [schema.get('type'), schema.get('items'), schema.get('additionalProperties')];
  if (!type.isSet && !schema.get('x-kubernetes-int-or-string').boolean && !schema.get(PRESERVE).boolean) demand(type);
  if (type.text === 'array') demand(items, 'for an array');
  for (const inner of schema.get('properties').entries) checkSchema(inner);
  if (items.exists) checkSchema(items);
  if (values.exists) checkSchema(values);
}

export function checkRootSchema(schema: Field): void {
  if (!schema.exists) return;
  checkSchema(schema);
  const types = [
    [schema, 'object'],
    [schema.get('properties', 'metadata'), 'object'],
    [schema.get('properties', 'apiVersion'), 'string'],
    [schema.get('properties', 'kind'), 'string'],
  ] as const;
  for (const [one, wanted] of types) {
    const type = one.get('type');
    if (type.text !== wanted && isValueType(type.text)) type.mustBe('crd-schema', wanted);
  }
  for (const field of schema.get('properties', 'metadata', 'properties').entries) {
    if (field.key !== 'name' && field.key !== 'generateName')
      field.report('crd-schema', 'cannot be described, as only name and generateName can');
  }
}
