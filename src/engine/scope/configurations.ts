import { KustardError } from '../../diagnostics/error.js';
import { DEFAULT_CONFIG } from '../../kubernetes/fields/defaults.js';
import {
  EMPTY_CONFIG,
  type FieldConfig,
  makeConfig,
  mergeConfigs,
  SPEC_LISTS,
} from '../../kubernetes/fields/field-config.js';
import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { readOpenApi } from '../../kubernetes/merging/openapi.js';
import { mapNode, type Node, type Scalar } from '../../yaml/tree.js';
import { Fields, refuseUnknown } from '../kustomization/fields.js';
import { blame } from '../load/context.js';
import { configFromDefinitions } from './crds-field.js';
import type { Scope } from './scope.js';

const GVK_FIELDS = ['group', 'version', 'kind'] as const;
const BUILT_IN_VERSION = 'v1.21.2';

function gvkIn(fields: Fields<(typeof GVK_FIELDS)[number]>): { group: string; version: string; kind: string } {
  return { group: fields.text('group'), version: fields.text('version'), kind: fields.text('kind') };
}

export function readFieldSpecs<Name extends string>(fields: Fields<Name>, name: Name): FieldSpec[] {
  return fields
    .children(name, [...GVK_FIELDS, 'path', 'create'])
    .map((spec) => fieldSpec(gvkIn(spec), spec.text('path'), spec.flag('create')));
}

function readConfiguration(document: Node): FieldConfig {
  const fields = new Fields(document, [...SPEC_LISTS, 'nameReference'], 'a file of configurations', refuseUnknown);
  const references = fields
    .children('nameReference', [...GVK_FIELDS, 'fieldSpecs'])
    .map((reference) => ({ ...gvkIn(reference), referrers: readFieldSpecs(reference, 'fieldSpecs') }));
  return makeConfig((list) => readFieldSpecs(fields, list), references);
}

async function readAll(
  scope: Scope,
  entries: readonly Scalar[],
  read: (document: Node) => FieldConfig,
): Promise<FieldConfig> {
  let config = EMPTY_CONFIG;
  for (const entry of entries) {
    try {
      const file = await scope.open(entry);
      const [document = mapNode([], entry), second] = file.documents('configuration');
      if (second)
        scope.warnOf(new KustardError('only the first document of this file counts, as in kustomize', second));
      config = mergeConfigs(
        config,
        scope.build.once(read, file, () => read(document)),
        entry,
      );
    } catch (error) {
      throw blame(error, entry);
    }
  }
  return config;
}

/** Adds the defaults and a kustomization's `configurations` and `crds` to what its bases gave. */
export async function withOwnConfig(scope: Scope, config: FieldConfig): Promise<FieldConfig> {
  const { fields } = scope;
  const place = fields.place('configurations');
  if (config === EMPTY_CONFIG && !fields.get('configurations') && !fields.get('crds')) return DEFAULT_CONFIG;
  const own = mergeConfigs(
    DEFAULT_CONFIG,
    await readAll(scope, fields.scalars('configurations'), readConfiguration),
    place,
  );
  const ofCrds = await readAll(scope, fields.scalars('crds'), configFromDefinitions);
  return mergeConfigs(mergeConfigs(config, own, place), ofCrds, fields.place('crds'));
}

/** Takes in `openapi`. The first schema that a build meets holds for all of it, on top of the built-in one. */
export async function loadSchema(scope: Scope): Promise<void> {
  const { build, fields } = scope;
  if (!fields.get('openapi')) return;
  const openapi = new Fields(fields.get('openapi') as Node, ['path', 'version'], 'openapi', scope.onUnknownField);
  const [path, version] = [openapi.scalar('path'), openapi.scalar('version')];
  const file = path.text ? await scope.open(path) : undefined;
  if (build.schemaChoice || !(file || version.text)) return;
  if (file && version.text) throw new KustardError('openapi takes a path or a version, not both', version);
  if (!file && version.text !== BUILT_IN_VERSION) {
    throw new KustardError(`the only built-in schema is ${BUILT_IN_VERSION}`, version, 'Give other schemas as a path.');
  }
  build.schemaChoice = { displacesBuiltin: Boolean(file) && !build.catalog.neededBuiltinSchema };
  if (!file) return;
  const [document] = file.documents('configuration');
  if (document?.kind !== 'map') throw new KustardError(`${file.name} is not an OpenAPI document`, path);
  build.catalog.custom = readOpenApi(document);
}
