/** Walks an object of a built-in kind along its schema, and runs the rules of each definition on the way. */
import { remembered } from '../../collections/groups.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { type ApiField, apiField, apiTable } from '../../kubernetes/api/table.js';
import { livesIn } from '../../kubernetes/api/versions.js';
import { type Check, demand, each, formed, oneOf, range } from '../values/checks.js';
import type { Entry, Field } from '../values/field.js';
import { BASE64, TIME } from '../values/forms.js';
import { amountOf, suggestQuantity } from '../values/quantity.js';
import { hasType } from '../values/types.js';
import { DEFINITION_RULES, NOT_ENFORCED, ONLY_DECODED, SCHEMA_PROPS } from './rules/index.js';

/**
 * - `whole`: the server validates this part.
 * - `decoded`: it only reads it, as with a status.
 * - `lax`: it reads it without minding unknown fields.
 */
type Depth = 'whole' | 'decoded' | 'lax';

interface KnownField extends ApiField {
  readonly choice: Check | undefined;
  readonly isOnlyDecoded: ((map: Field) => boolean) | undefined;
}

interface Definition {
  readonly fields: ReadonlyMap<string, KnownField>;
  readonly required: readonly string[];
  readonly rules: Check | undefined;
}

const int32 = range(-(2 ** 31), 2 ** 31 - 1, 'type');
const int64 = range(-(2 ** 63), 2 ** 63, 'type');
const [base64, time] = [formed('format', BASE64), formed('format', TIME)];

const SCALARS: Readonly<Record<string, Check>> = {
  any: () => {},
  string: (field) => hasType(field, 'string'),
  boolean: (field) => hasType(field, 'boolean'),
  double: (field) => hasType(field, 'number'),
  int32: (field) => hasType(field, 'integer') && int32(field),
  int64: (field) => hasType(field, 'integer') && int64(field),
  'int-or-string': (field) => hasType(field, 'int-or-string') && int32(field),
  bytes: (field) => hasType(field, 'string') && base64(field),
  time: (field) => hasType(field, 'string') && time(field),
  quantity(field) {
    if (amountOf(field) === undefined)
      field.mustBe('quantity', 'a quantity such as 250m or 64Mi', suggestQuantity(field.text));
  },
};

const definitions = new Map<string, Definition>();

function definitionOf(name: string): Definition {
  return remembered(definitions, name, () => {
    const isEnforced = (key: string): boolean => !NOT_ENFORCED.has(`${name}.${key}`);
    const fields = Object.keys(apiTable().definitions[name] ?? {}).map((key) => {
      const field = apiField(name, key) as ApiField;
      const value = field.enum && oneOf(...field.enum);
      const choice = value && field.type.startsWith('[]') ? each(value) : value;
      return [key, { ...field, choice, isOnlyDecoded: ONLY_DECODED.get(`${name}.${key}`) }] as const;
    });
    const required = fields.filter(([key, field]) => field.required && isEnforced(key)).map(([key]) => key);
    return { fields: new Map(fields), required, rules: DEFINITION_RULES[name] };
  });
}

/** The place one level up or down at which a field that lost or gained an indent belongs. */
function misplacement(key: string, map: Field, own: Definition, outer: Definition | undefined): string | undefined {
  const inner = [...own.fields].filter(([, { type }]) => apiField(type.replace('[]', ''), key)).map(([name]) => name);
  const below = inner.find((name) => map.get(name).exists) ?? (inner.length === 1 ? inner[0] : undefined);
  if (below) return `It belongs in ${below}.`;
  return outer?.fields.has(key) ? 'It belongs one level up.' : undefined;
}

function refuseUnknown(field: Entry, own: Definition, outer: Definition | undefined): void {
  const { minor } = field.subject;
  const { since = 0, until } = own.fields.get(field.key) ?? {};
  if (since > minor) field.report('unknown-field', `is a field only from Kubernetes 1.${since}`);
  else if (until) field.report('unknown-field', `was a field only until Kubernetes 1.${until}`);
  else {
    const hint =
      misplacement(field.key, field.parent as Field, own, outer) ?? didYouMean(field.shownKey, own.fields.keys());
    const { newest } = apiTable();
    if (hint || minor <= newest) field.report('unknown-field', 'is not a known field', hint);
    else field.report('newer-field', `is not a field in Kubernetes 1.${newest}, the newest that kustard knows`);
  }
}

function checkDefinition(map: Field, name: string, depth: Depth, outer: Definition | undefined): void {
  const definition = definitionOf(name);
  for (const field of map.entries) {
    const known = definition.fields.get(field.key);
    if (!known || !livesIn(known, map.subject.minor)) {
      if (depth !== 'lax') refuseUnknown(field, definition, outer);
    } else if (name === SCHEMA_PROPS && /^(items|additionalProperties)$/.test(field.key)) {
      // These may be a schema or something else, so the server has a reader of its own for them.
      if (field.node?.kind === 'map') checkDefinition(field, name, 'lax', definition);
    } else if (field.exists) {
      const isIgnored = field.key === 'status' || known.isOnlyDecoded?.(map);
      checkStructure(field, known.type, isIgnored ? 'decoded' : depth, definition);
      if (depth === 'whole' && field.isSet) known.choice?.(field);
    }
  }
  if (depth !== 'whole') return;
  for (const key of definition.required) demand(map.get(key));
  definition.rules?.(map);
}

export function checkStructure(field: Field, type: string, depth: Depth = 'whole', outer?: Definition): void {
  const scalar = SCALARS[type];
  if (scalar) {
    if (field.exists) scalar(field);
  } else if (type.startsWith('[]') || type.startsWith('{}')) {
    const isList = type[0] === '[';
    if (!field.exists || !hasType(field, isList ? 'array' : 'object')) return;
    const inner = type.slice(2);
    for (const child of isList ? field.items : field.entries) checkStructure(child, inner, depth, outer);
  } else if (!field.exists || hasType(field, 'object')) checkDefinition(field, type, depth, outer);
}
