/** What a custom resource's schema asks of one value, apart from its type and its children. */
import { didYouMean } from '../../diagnostics/suggest.js';
import { sameValue } from '../../yaml/equal.js';
import { fromValue, writeJson } from '../../yaml/json.js';
import type { Node } from '../../yaml/tree.js';
import { formed, listed, refuseRepeats } from '../values/checks.js';
import { Field, quoted } from '../values/field.js';
import { patternOf } from '../values/patterns.js';
import { FORMATS } from './formats.js';
import type { Schema } from './schema.js';

const asJson = (node: Node | undefined): string => (node ? writeJson(node, { sortKeys: true }) : 'null');

function checkCount(field: Field, count: number, noun: string, least?: number, most?: number): void {
  const has = (bound: string, limit: number): void =>
    field.report('range', `must have ${bound} ${limit} ${noun}${limit === 1 ? '' : 's'}`);
  if (least && count < least) has('at least', least);
  if (most != null && count > most) has('at most', most);
}

function checkText(field: Field, { minLength, maxLength, pattern, format }: Schema): void {
  const { text } = field;
  if (minLength || maxLength != null) checkCount(field, [...text].length, 'character', minLength, maxLength);
  const matches = pattern && patternOf(pattern);
  if (matches && !matches(text)) field.mustBe('format', `text that matches ${quoted(pattern)}`);
  const form = FORMATS.get(format);
  if (form) formed('format', form)(field);
}

function checkNumber(field: Field, number: number, schema: Schema): void {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  if (minimum != null && (exclusiveMinimum ? number <= minimum : number < minimum))
    field.mustBe('range', `${exclusiveMinimum ? 'above' : 'at least'} ${minimum}`);
  if (maximum != null && (exclusiveMaximum ? number >= maximum : number > maximum))
    field.mustBe('range', `${exclusiveMaximum ? 'below' : 'at most'} ${maximum}`);
  const times = multipleOf ? number / multipleOf : 0;
  if (Math.abs(times - Math.round(times)) > 1e-9) field.mustBe('range', `a multiple of ${multipleOf}`);
}

function checkList(list: Field, schema: Schema): void {
  const { items } = list;
  checkCount(list, items.length, 'item', schema.minItems, schema.maxItems);
  const keys = schema['x-kubernetes-list-map-keys'];
  if (schema['x-kubernetes-list-type'] === 'set') refuseRepeats(items, ({ node }) => asJson(node));
  else if (keys) refuseRepeats(items, (item) => keys.map((key) => asJson(item.get(key).node)).join());
}

function checkChoice(field: Field, choices: readonly unknown[]): void {
  const isChoice = (choice: unknown): boolean =>
    field.isText ? choice === field.text : sameValue(fromValue(choice), field.node);
  if (choices.some(isChoice)) return;
  const words = choices.map((choice) => (typeof choice === 'string' && choice ? choice : JSON.stringify(choice)));
  field.mustBe('enum', listed(words), didYouMean(field.text, words));
}

export function checkConstraints(field: Field, schema: Schema): void {
  const { node, number } = field;
  if (schema.enum?.length) checkChoice(field, schema.enum);
  if (node?.kind === 'list') checkList(field, schema);
  else if (node?.kind === 'map') {
    checkCount(field, node.keys.length, 'field', schema.minProperties, schema.maxProperties);
    const present = schema.required && new Set(node.keys);
    for (const key of schema.required ?? [])
      if (!present?.has(key)) new Field(undefined, field.subject, field, key).report('required', 'is required');
  } else if (field.isText) checkText(field, schema);
  else if (number !== undefined) checkNumber(field, number, schema);
}
