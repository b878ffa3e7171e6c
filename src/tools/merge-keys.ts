/**
 * Makes the tables of merge keys and cluster-wide kinds in src/kubernetes/merging from Kubernetes' OpenAPI schemas:
 *
 *   npx tsx src/tools/merge-keys.ts v1.21.2 swagger.json > kubernetes.generated.json
 *   npx tsx src/tools/merge-keys.ts --newer "1.29 to 1.35" 1.29.json 1.30.json … > newer.generated.json
 *
 * The first is what kustomize 5.8.1 knows, from api/openapi-spec/swagger.json of that release. The second holds only
 * what the first lacks. Give it OpenAPI v3 files, oldest first, such as api-schemas/download.ts saves.
 */
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { type Gvk, typeKey } from '../kubernetes/identity.js';
import { type FieldEntry, KUSTOMIZE_TABLE, type SchemaTable } from '../kubernetes/merging/tables.js';

interface Schema {
  $ref?: string;
  allOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  'x-kubernetes-patch-strategy'?: string;
  'x-kubernetes-patch-merge-key'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-group-version-kind'?: Gvk[];
}

interface OpenApi {
  definitions?: Record<string, Schema>;
  components?: { schemas: Record<string, Schema> };
  paths: Record<string, { get?: { 'x-kubernetes-group-version-kind'?: Gvk } }>;
}

const { values, positionals } = parseArgs({ options: { newer: { type: 'boolean' } }, allowPositionals: true });
const [release, ...files] = positionals;
const documents = files.map((file) => JSON.parse(readFileSync(file, 'utf8')) as OpenApi);
const schemas: Record<string, Schema> = Object.assign(
  {},
  ...documents.map(({ definitions, components }) => definitions ?? components?.schemas),
);
const definitions: Record<string, Record<string, FieldEntry>> = {};
const visited = new Set<string>();

/** The name of the definition that a schema refers to, if a patch strategy lies anywhere below it. */
function keep({ $ref, allOf }: Schema): string | undefined {
  const name = ($ref ?? allOf?.[0]?.$ref)?.split('/').at(-1);
  if (name !== undefined && !visited.has(name)) {
    visited.add(name);
    const fields = Object.entries(schemas[name]?.properties ?? {})
      .map(([field, schema]) => [field, entryOf(schema)] as const)
      .filter((pair): pair is [string, FieldEntry] => pair[1] !== undefined);
    if (fields.length > 0) definitions[name] = Object.fromEntries(fields);
  }
  return name !== undefined && name in definitions ? name : undefined;
}

function entryOf(schema: Schema): FieldEntry | undefined {
  const strategies = schema['x-kubernetes-patch-strategy']?.split(',') ?? [];
  // kustomize ignores this strategy.
  const retainKeys = (values.newer && strategies.includes('retainKeys')) || undefined;
  if (!schema.items) return retainKeys ? { of: keep(schema), retainKeys } : keep(schema);
  if (!strategies.includes('merge')) return undefined;
  const key = schema['x-kubernetes-patch-merge-key'];
  return { keys: schema['x-kubernetes-list-map-keys'] ?? (key ? [key] : []), of: keep(schema.items), retainKeys };
}

const types: Record<string, string> = {};
for (const [name, schema] of Object.entries(schemas)) {
  for (const gvk of schema['x-kubernetes-group-version-kind'] ?? []) {
    if (keep({ $ref: name })) types[typeKey(gvk)] = name;
  }
}

const namespaced = new Map<string, boolean>();
for (const [path, { get }] of documents.flatMap(({ paths }) => Object.entries(paths))) {
  const gvk = get?.['x-kubernetes-group-version-kind'];
  if (gvk) namespaced.set(typeKey(gvk), namespaced.get(typeKey(gvk)) || path.includes('namespaces/{namespace}'));
}

const known: Omit<SchemaTable, 'source'> = values.newer
  ? KUSTOMIZE_TABLE
  : { clusterScoped: [], types: {}, definitions: {} };

function beyond<T>(record: Record<string, T>, old: Readonly<Record<string, T>> = {}): [string, T][] {
  return Object.entries(record).filter(
    ([key, value]) => !isDeepStrictEqual(JSON.parse(JSON.stringify(value)), old[key]),
  );
}

const source = `Kubernetes ${release} OpenAPI schema, copyright The Kubernetes Authors, Apache-2.0`;
const clusterScoped = [...namespaced].flatMap(([type, yes]) => (yes || known.clusterScoped.includes(type) ? [] : type));
const newFields = Object.entries(definitions).flatMap(([name, fields]): [string, unknown][] => {
  const added = beyond(fields, known.definitions[name]);
  return added.length > 0 ? [[name, Object.fromEntries(added)]] : [];
});
// One line for each type and definition keeps the file short and its diffs readable.
const lines = (entries: [string, unknown][]): string =>
  entries.map(([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(',\n');
process.stdout.write(`{
  "source": ${JSON.stringify(source)},
  "clusterScoped": ${JSON.stringify(clusterScoped.sort())},
  "types": {\n${lines(beyond(types, known.types))}\n  },
  "definitions": {\n${lines(newFields)}\n  }
}\n`);
