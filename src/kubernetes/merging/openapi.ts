import { itemsOf, type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { typeKey } from '../identity.js';
import { builtinDefinition } from './builtin.js';
import type { Shape } from './shape.js';

const GVK = 'x-kubernetes-group-version-kind';
const LONGEST_REFERENCE_CHAIN = 20;

function typeOf(gvk: Node): string {
  const part = (key: string): string => textOf(nodeAt(gvk, key));
  return typeKey({ group: part('group'), version: part('version'), kind: part('kind') });
}

function listMapKeys(schema: Node): string[] {
  return itemsOf(nodeAt(schema, 'x-kubernetes-list-map-keys')).map(textOf);
}

function patchMergeKeys(schema: Node): readonly string[] | undefined {
  if (!textOf(nodeAt(schema, 'x-kubernetes-patch-strategy')).split(',').includes('merge')) return undefined;
  const [keys, key] = [listMapKeys(schema), textOf(nodeAt(schema, 'x-kubernetes-patch-merge-key'))];
  return keys.length > 0 || !key ? keys : [key];
}

interface Dialect {
  readonly definitions?: Node | undefined;
  /** kustomize reads no defaults from an `openapi` file. */
  readonly hasDefaults?: boolean;
  readonly mergeKeys: (schema: Node) => readonly string[] | undefined;
}

function schemaShape(schema: Node | undefined, dialect: Dialect, hops = 0): Shape | undefined {
  if (schema?.kind !== 'map' || hops > LONGEST_REFERENCE_CHAIN) return undefined;
  const reference = textOf(schema.get('$ref')).replace('#/definitions/', '');
  if (reference) {
    return schemaShape(nodeAt(dialect.definitions, reference), dialect, hops + 1) ?? builtinDefinition(reference);
  }
  return {
    field: (name) => schemaShape(nodeAt(schema, 'properties', name) ?? schema.get('additionalProperties'), dialect),
    mergeKeys: dialect.mergeKeys(schema),
    keyDefault: dialect.hasDefaults
      ? (key) => textOf(nodeAt(schema, 'items', 'properties', key, 'default'))
      : undefined,
    items: () => schemaShape(schema.get('items'), dialect),
  };
}

/** What a kustomization's `openapi` file says, by type. */
export interface CustomSchema {
  readonly shapes: ReadonlyMap<string, Shape | undefined>;
  readonly clusterScoped: ReadonlySet<string>;
}

export function readOpenApi(document: MapNode): CustomSchema {
  const definitions = document.get('definitions');
  const shapes = new Map<string, Shape | undefined>();
  for (const definition of definitions?.kind === 'map' ? definitions.values : []) {
    for (const gvk of itemsOf(nodeAt(definition, GVK))) {
      shapes.set(typeOf(gvk), schemaShape(definition, { definitions, mergeKeys: patchMergeKeys }));
    }
  }
  const paths = document.get('paths');
  const namespaced = new Map<string, boolean>();
  for (const [path, operations] of paths?.kind === 'map' ? paths.entries() : []) {
    const gvk = nodeAt(operations, 'get', GVK);
    if (gvk) namespaced.set(typeOf(gvk), namespaced.get(typeOf(gvk)) || path.includes('namespaces/{namespace}'));
  }
  return { shapes, clusterScoped: new Set([...namespaced].filter(([, yes]) => !yes).map(([type]) => type)) };
}

/** The shapes that a CustomResourceDefinition gives its versions, by type. A list with map keys is merged by them. */
export function crdShapes(crd: MapNode): [string, Shape | undefined][] {
  const spec = crd.get('spec');
  const [group, kind] = [textOf(nodeAt(spec, 'group')), textOf(nodeAt(spec, 'names', 'kind'))];
  const mergeKeys = (schema: Node): string[] | undefined => {
    const keys = listMapKeys(schema);
    return keys.length > 0 ? keys : undefined;
  };
  return itemsOf(nodeAt(spec, 'versions')).map((version) => [
    typeKey({ group, version: textOf(nodeAt(version, 'name')), kind }),
    schemaShape(rootSchema(version, spec), { mergeKeys, hasDefaults: true }),
  ]);
}

function rootSchema(version: Node, spec: Node | undefined): Node | undefined {
  return nodeAt(version, 'schema', 'openAPIV3Schema') ?? nodeAt(spec, 'validation', 'openAPIV3Schema');
}
