/** kubeconform on the same objects. It gets strict JSON Schemas made of the server's own OpenAPI and the same CRDs. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** As kubeconform's converter does it: no unknown fields, and null wherever a field is not required. */
function strict(schema, definitions, mayBeNull = false) {
  const reference = (schema.allOf?.[0] ?? schema).$ref?.split('/').pop();
  if (reference?.endsWith('.JSONSchemaProps')) return { type: 'object' };
  if (reference) return strict(definitions[reference], definitions, mayBeNull);
  const {
    description: _,
    default: __,
    properties,
    items,
    additionalProperties,
    exclusiveMinimum,
    exclusiveMaximum,
    ...result
  } = schema;
  if (typeof result.type === 'string' && mayBeNull) result.type = [result.type, 'null'];
  if (result.enum && mayBeNull) result.enum = [...result.enum, null];
  if (items) result.items = strict(items, definitions);
  if (typeof additionalProperties === 'object')
    result.additionalProperties = strict(additionalProperties, definitions, true);
  if (properties) {
    const each = Object.entries(properties).map(([key, inner]) => [
      key,
      strict(inner, definitions, !schema.required?.includes(key)),
    ]);
    result.properties = Object.fromEntries(each);
    if (schema.type && !schema['x-kubernetes-preserve-unknown-fields']) result.additionalProperties = false;
  }
  return result;
}

function writeSchemas(folder: string, openApi: string, crds: readonly string[]): void {
  const save = ({ group, version, kind }, schema) =>
    writeFileSync(join(folder, `${group || version}_${kind.toLowerCase()}_${version}.json`), JSON.stringify(schema));
  const { schemas } = JSON.parse(readFileSync(openApi, 'utf8')).components;
  for (const schema of Object.values(schemas)) {
    for (const gvk of schema['x-kubernetes-group-version-kind'] ?? []) save(gvk, strict(schema, schemas));
  }
  for (const { spec } of crds.map((json) => JSON.parse(json))) {
    for (const { name, schema } of spec.versions.filter((version) => version.schema)) {
      const root = strict(schema.openAPIV3Schema, {});
      root.properties = { ...root.properties, apiVersion: {}, kind: {}, metadata: { type: 'object' } };
      save({ group: spec.group, version: name, kind: spec.names.kind }, root);
    }
  }
}

/** How many of the objects kubeconform refuses. One without a schema counts as refused. */
export function refusedByKubeconform(objects: readonly string[], openApi: string, crds: readonly string[]): number {
  const [schemas, files] = ['schemas', 'objects'].map((name) => mkdtempSync(join(tmpdir(), `kustard-${name}-`)));
  try {
    writeSchemas(schemas, openApi, crds);
    for (const [index, json] of objects.entries()) writeFileSync(join(files, `${index}.json`), json);
    const args = [
      '-strict',
      '-output=json',
      `-schema-location=${schemas}/{{.Group}}_{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`,
      files,
    ];
    const { stdout } = spawnSync('kubeconform', args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
    return new Set(JSON.parse(stdout).resources.map(({ filename }) => filename)).size;
  } finally {
    for (const folder of [schemas, files]) rmSync(folder, { recursive: true });
  }
}
