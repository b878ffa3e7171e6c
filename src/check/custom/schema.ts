/** The schemas of custom resources, and the defaults that a server fills in before it validates. */
import { remembered } from '../../collections/groups.js';
import { fromValue } from '../../yaml/json.js';
import { isNull, mapNode, type Node } from '../../yaml/tree.js';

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
  const map = node
    .map((value, key) => filled(value, schemaOfField(schema, key)))
    .filter((value, key) => !isNull(value) || Boolean((schemaOfField(schema, key) ?? ANYTHING).nullable));
  const defaults = defaultedIn(schema).map(
    ([key, property]) => [key, withDefaults(fromValue(property.default, node), property)] as const,
  );
  return map.merge(mapNode(defaults), (written) => written);
}

const defaulted = new WeakMap<Schema, [string, Schema][]>();

function defaultedIn(schema: Schema): [string, Schema][] {
  return remembered(defaulted, schema, () =>
    Object.entries(schema.properties ?? {}).filter(([, property]) => property?.default != null),
  );
}
