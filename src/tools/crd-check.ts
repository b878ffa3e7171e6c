/**
 * Holds the tables of src/kubernetes/custom to the projects' own CRDs:
 *
 *   npx tsx src/tools/crd-check.ts FOLDER
 *
 * It reads every CRD below the folder, and lists wrong scopes (which fail the run), rows that fit no field, and fields
 * that look like references and have no row. The last two need a reader's judgement: a schema may leave a part open,
 * and a field may name something that is not in the build.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { isKnownClusterWide, projectOf } from '../kubernetes/custom/projects.js';
import type { ReferenceRow } from '../kubernetes/fields/reference-row.js';
import { knownReferences } from '../kubernetes/references/find.js';
import { eachMatch } from '../kubernetes/references/row-paths.js';
import { isFor } from '../kubernetes/references/row-table.js';
import { listNode, type MapNode, mapNode, type Node, stringNode } from '../yaml/tree.js';
import { mapWithPaths } from '../yaml/walk.js';

interface Schema {
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
}

interface CrdSpec {
  group: string;
  scope: string;
  names: { kind: string };
  versions: { name: string; schema?: { openAPIV3Schema: Schema } }[];
}

const LOOKS_LIKE_REFERENCE = /(secret|configMap|serviceAccount|className)(s|Names?)?(\/name)?$|Refs?\/name$/i;

/** A value that has every field of its schema. */
function filled({ properties, additionalProperties: others, items }: Schema): Node {
  if (items) return listNode([filled(items)]);
  if (properties) return mapNode(Object.entries(properties).map(([key, schema]) => [key, filled(schema)]));
  return typeof others === 'object' ? mapNode([['any', filled(others)]]) : stringNode('x');
}

function crdsBelow(folder: string): CrdSpec[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(ya?ml|json)$/.test(entry.name))
    .flatMap(({ parentPath, name }) => [...parseAllDocuments(readFileSync(join(parentPath, name), 'utf8'))])
    .map((document) => document.toJS())
    .flatMap((doc) => (doc?.kind === 'CustomResourceDefinition' ? [doc.spec as CrdSpec] : []));
}

function fieldsWithoutRow(doc: MapNode): string[] {
  const known = new Set(knownReferences(doc).map(({ name }) => name.path.join('/')));
  const missed: string[] = [];
  mapWithPaths(doc, (scalar, path) => {
    const field = path.filter((step) => typeof step === 'string').join('/');
    if (path[0] === 'spec' && LOOKS_LIKE_REFERENCE.test(field) && !known.has(path.join('/'))) missed.push(field);
    return scalar;
  });
  return missed;
}

const findings = new Set<string>();
const fitting = new Map<ReferenceRow, Set<string>>();
const crds = crdsBelow(process.argv[2] ?? '.').filter(({ group }) => projectOf(group));
for (const { group, scope, names, versions } of crds) {
  const { kind } = names;
  if (isKnownClusterWide({ group, kind }) !== (scope === 'Cluster')) {
    findings.add(`wrong scope: ${kind} of ${group} is ${scope}`);
    process.exitCode = 1;
  }
  for (const { name, schema } of versions) {
    const spec = filled(schema?.openAPIV3Schema.properties?.spec ?? {});
    const doc = mapNode([
      ['apiVersion', stringNode(`${group}/${name}`)],
      ['kind', stringNode(kind)],
      ['spec', spec],
    ]);
    for (const field of fieldsWithoutRow(doc)) findings.add(`no row: ${kind} ${field}`);
    for (const row of projectOf(group)?.references.filter((one) => isFor(one, kind)) ?? []) {
      const paths = fitting.get(row) ?? new Set<string>();
      for (const path of row.at) eachMatch(doc, [], path, () => paths.add(path));
      fitting.set(row, paths);
    }
  }
}
for (const [{ from = 'any kind', at }, paths] of fitting) {
  for (const path of at) if (!paths.has(path)) findings.add(`no field: ${from} ${path}`);
}
console.log([...[...findings].sort(), `${crds.length} CRDs checked`].join('\n'));
