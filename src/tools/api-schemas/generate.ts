/**
 * Merges the OpenAPI documents that download.ts saved, of consecutive Kubernetes versions, into one table:
 *
 *   npx tsx src/tools/api-schemas/generate.ts FOLDER > src/kubernetes/api/api.generated.json
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ApiField, ApiKind, Lifetime } from '../../kubernetes/api/table.js';
import { type Gvk, typeKey } from '../../kubernetes/identity.js';

interface Schema {
  $ref?: string;
  allOf?: Schema[];
  type?: string;
  format?: string;
  enum?: string[];
  items?: Schema;
  additionalProperties?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  'x-kubernetes-group-version-kind'?: Gvk[];
}

interface Document {
  paths: Record<string, { post?: { 'x-kubernetes-group-version-kind'?: Gvk } }>;
  components: { schemas: Record<string, Schema> };
}

const FORMATS: Record<string, string> = { byte: 'bytes', 'date-time': 'time' };

const folder = process.argv[2] ?? '.';
const minors = readdirSync(folder).map((file) => Number(file.split('.')[1]));
const [oldest, newest] = [Math.min(...minors), Math.max(...minors)];
const kinds: Record<string, ApiKind> = {};
const definitions: Record<string, Record<string, ApiField>> = {};

function addVersion(minor: number, { paths, components: { schemas } }: Document): void {
  const visited = new Set<string>();
  const lifetime = (before: Lifetime | undefined): Lifetime => ({ since: before?.since ?? minor, until: minor });

  function typeOf(schema: Schema): string {
    const reference = (schema.allOf?.[0] ?? schema).$ref;
    if (reference) return define(reference.replace('#/components/schemas/', ''));
    if (schema.items) return `[]${typeOf(schema.items)}`;
    if (schema.additionalProperties) return `{}${typeOf(schema.additionalProperties)}`;
    if (schema.format) return FORMATS[schema.format] ?? schema.format;
    return schema.type === 'string' || schema.type === 'boolean' ? schema.type : 'any';
  }

  function define(fullName: string): string {
    const schema = schemas[fullName] as Schema;
    if (fullName.endsWith('.Quantity')) return 'quantity';
    if (!schema.properties) return typeOf(schema);
    const name = fullName.split('.').slice(-3).join('.');
    if (visited.has(name)) return name;
    visited.add(name);
    const fields = { ...definitions[name] };
    definitions[name] = fields;
    for (const [key, property] of Object.entries(schema.properties)) {
      const before = fields[key];
      const values = (property.items ?? property).enum;
      fields[key] = {
        type: typeOf(property),
        // What any version takes is taken: a wrong error is worse than a missed one.
        required: (schema.required?.includes(key) && (!before || before.required)) || undefined,
        enum: values && [...new Set([...(before?.enum ?? []), ...values])].sort(),
        ...lifetime(before),
      };
    }
    return name;
  }

  const namespaced = new Map<string, boolean>();
  for (const [path, { post }] of Object.entries(paths)) {
    const gvk = post?.['x-kubernetes-group-version-kind'];
    if (gvk && !path.includes('{name}')) namespaced.set(typeKey(gvk), path.includes('{namespace}'));
  }
  for (const [name, schema] of Object.entries(schemas)) {
    for (const key of (schema['x-kubernetes-group-version-kind'] ?? []).map(typeKey)) {
      if (!namespaced.has(key)) continue;
      kinds[key] = { type: define(name), clusterScoped: !namespaced.get(key) || undefined, ...lifetime(kinds[key]) };
    }
  }
}

for (let minor = oldest; minor <= newest; minor++) {
  addVersion(minor, JSON.parse(readFileSync(join(folder, `1.${minor}.json`), 'utf8')));
}

/** A field's lifetime says nothing where it is the whole life of its definition. */
function within<T extends Lifetime>(entry: T, since: number, until: number): T {
  return {
    ...entry,
    since: entry.since === since ? undefined : entry.since,
    until: entry.until === until ? undefined : entry.until,
  };
}

function compact(fields: Record<string, ApiField>): Record<string, ApiField | string> {
  const since = Math.min(...Object.values(fields).map((field) => field.since as number));
  const until = Math.max(...Object.values(fields).map((field) => field.until as number));
  const entries = Object.entries(fields).map(([key, whole]) => {
    const { type, ...rest } = within(whole, since, until);
    return [key, Object.values(rest).some(Boolean) ? { type, ...rest } : type];
  });
  return Object.fromEntries(entries);
}

// One line for each kind and definition keeps the diffs readable.
const lines = <T>(record: Record<string, T>, shorten: (value: T) => unknown): string =>
  Object.keys(record)
    .sort()
    .map((key) => `    ${JSON.stringify(key)}: ${JSON.stringify(shorten(record[key] as T))}`)
    .join(',\n');
process.stdout.write(`{
  "source": "The OpenAPI schemas of Kubernetes 1.${oldest} to 1.${newest}, copyright The Kubernetes Authors, Apache-2.0",
  "oldest": ${oldest},
  "newest": ${newest},
  "kinds": {\n${lines(kinds, (kind) => within(kind, oldest, newest))}\n  },
  "definitions": {\n${lines(definitions, compact)}\n  }
}\n`);
