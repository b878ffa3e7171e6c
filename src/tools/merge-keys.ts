/**
 * Makes the table of merge keys and cluster-wide kinds from Kubernetes' OpenAPI schema:
 *
 *   npx tsx src/tools/merge-keys.ts swagger.json > src/kubernetes/merging/kubernetes.generated.json
 *
 * Give it api/openapi-spec/swagger.json of Kubernetes 1.21.2. kustomize 5.8.1 knows that release, and a later one
 * would merge and place some objects differently.
 */
import { readFileSync } from 'node:fs';
import { type Gvk, typeKey } from '../kubernetes/identity.js';
import type { FieldEntry, SchemaTable } from '../kubernetes/merging/builtin.js';

interface Schema {
  $ref?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  'x-kubernetes-patch-strategy'?: string;
  'x-kubernetes-patch-merge-key'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-group-version-kind'?: Gvk[];
}

interface Swagger {
  info: { version: string };
  definitions: Record<string, Schema>;
  paths: Record<string, { get?: { 'x-kubernetes-group-version-kind'?: Gvk } }>;
}

const swagger = JSON.parse(readFileSync(process.argv[2] ?? 0, 'utf8')) as Swagger;
const definitions: Record<string, Record<string, FieldEntry>> = {};
const visited = new Set<string>();

/** The name of the definition that a schema refers to, if a merged list lies anywhere below it. */
function keep(reference: string | undefined): string | undefined {
  const name = reference?.replace('#/definitions/', '');
  if (name !== undefined && !visited.has(name)) {
    visited.add(name);
    const fields = Object.entries(swagger.definitions[name]?.properties ?? {})
      .map(([field, schema]) => [field, entryOf(schema)] as const)
      .filter((pair): pair is [string, FieldEntry] => pair[1] !== undefined);
    if (fields.length > 0) definitions[name] = Object.fromEntries(fields);
  }
  return name !== undefined && name in definitions ? name : undefined;
}

function entryOf(schema: Schema): FieldEntry | undefined {
  if (!schema.items) return keep(schema.$ref);
  if (!schema['x-kubernetes-patch-strategy']?.split(',').includes('merge')) return undefined;
  const key = schema['x-kubernetes-patch-merge-key'];
  return { keys: schema['x-kubernetes-list-map-keys'] ?? (key ? [key] : []), of: keep(schema.items.$ref) };
}

const types: Record<string, string> = {};
for (const [name, schema] of Object.entries(swagger.definitions)) {
  for (const gvk of schema['x-kubernetes-group-version-kind'] ?? []) if (keep(name)) types[typeKey(gvk)] = name;
}

const namespaced = new Map<string, boolean>();
for (const [path, { get }] of Object.entries(swagger.paths)) {
  const gvk = get?.['x-kubernetes-group-version-kind'];
  if (gvk) namespaced.set(typeKey(gvk), namespaced.get(typeKey(gvk)) || path.includes('namespaces/{namespace}'));
}

const table: SchemaTable = {
  source: `Kubernetes ${swagger.info.version} OpenAPI schema, copyright The Kubernetes Authors, Apache-2.0`,
  clusterScoped: [...namespaced].flatMap(([type, yes]) => (yes ? [] : [type])).sort(),
  types,
  definitions,
};
// One line for each type and definition keeps the file short and its diffs readable.
const lines = (record: object): string =>
  Object.entries(record)
    .map(([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`)
    .join(',\n');
process.stdout.write(`{
  "source": ${JSON.stringify(table.source)},
  "clusterScoped": ${JSON.stringify(table.clusterScoped)},
  "types": {\n${lines(table.types)}\n  },
  "definitions": {\n${lines(table.definitions)}\n  }
}\n`);
