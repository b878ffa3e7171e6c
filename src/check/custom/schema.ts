/** The schemas of custom resources, and the defaults that a server fills in before it validates. */
import { fromValue } from '../../yaml/json.js';
import { isNull, type Node } from '../../yaml/tree.js';

export interface ValidationRule {
  readonly rule: string;
  readonly message?: string;
  readonly messageExpression?: string;
  readonly fieldPath?: string;
  readonly optionalOldSelf?: boolean;
}

export interface Schema {
  readonly type?: string;
  readonly format?: string;
  readonly nullable?: boolean;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly pattern?: string;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly multipleOf?: number;
  readonly items?: Schema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: readonly string[];
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly not?: Schema;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
  readonly 'x-kubernetes-list-type'?: string;
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
  readonly 'x-kubernetes-validations'?: readonly ValidationRule[];
}

const ANYTHING: Schema = { 'x-kubernetes-preserve-unknown-fields': true, nullable: true };

export function schemaOfField({ properties, additionalProperties }: Schema, key: string): Schema | undefined {
  if (properties && Object.hasOwn(properties, key)) return properties[key] ?? ANYTHING;
  return additionalProperties === true ? ANYTHING : additionalProperties || undefined;
}

function filled(node: Node, schema: Schema | undefined): Node {
  if (!schema) return node;
  const takesDefault = isNull(node) && !schema.nullable && schema.default != null;
  return withDefaults(takesDefault ? fromValue(schema.default, node) : node, schema);
}

/** A null counts as left out, unless the field may be null. A default has the place of the map that got it. */
export function withDefaults(node: Node, schema: Schema): Node {
  if (node.kind === 'scalar') return node;
  if (node.kind === 'list') return node.map((item) => filled(item, schema.items));
  let map = node.map((value, key) => filled(value, schemaOfField(schema, key)));
  if (map.values.some(isNull)) {
    const kept = map
      .entries()
      .filter(([key, value]) => !isNull(value) || (schemaOfField(schema, key) ?? ANYTHING).nullable);
    map = map.withEntries(
      kept.map(([key]) => key),
      kept.map(([, value]) => value),
    );
  }
  for (const key in schema.properties) {
    const property = schema.properties[key];
    if (property?.default != null && !map.get(key))
      map = map.set(key, withDefaults(fromValue(property.default, node), property));
  }
  return map;
}
