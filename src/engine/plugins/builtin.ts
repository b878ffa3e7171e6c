/** kustomize's built-in plugins, as `generators` and `transformers` configure them with `apiVersion: builtin`. */
import { KustardError } from '../../diagnostics/error.js';
import { type MapNode, mapNode } from '../../yaml/tree.js';
import { addHashes } from '../finish/hash.js';
import { dataGenerator, SECRET_FIELDS } from '../generators/data.js';
import { helmPluginGenerator } from '../generators/helm.js';
import { IAM_FIELDS, iamPolicyGenerator } from '../generators/iam-policy.js';
import { Fields } from '../kustomization/fields.js';
import { METADATA_FIELDS } from '../kustomization/load.js';
import { readFieldSpecs } from '../scope/configurations.js';
import type { Scope } from '../scope/scope.js';
import type { Generate, Transform } from '../scope/step.js';
import { IMAGE_FIELDS, setImages } from '../transformers/images.js';
import { readNamespaceOptions, setNamespace } from '../transformers/namespace.js';
import { addPairs } from '../transformers/pairs.js';
import { jsonPatchEntry, mergePatchEntries, PATCH_FIELDS, patchEntry } from '../transformers/patches/entries.js';
import { addAffix } from '../transformers/rename.js';
import { replacementEntries } from '../transformers/replacements/apply.js';
import { REPLICA_FIELDS, setReplicas } from '../transformers/replicas.js';
import { addValue, VALUE_FIELDS } from '../transformers/value-add.js';

type Configure<Run> = (scope: Scope, config: MapNode) => Run;
type Header = 'apiVersion' | 'kind' | 'metadata';

function plugin<const Name extends string, Run>(
  known: readonly Name[],
  make: (scope: Scope, fields: Fields<Name | Header>) => Run,
): Configure<Run> {
  return (scope, config) =>
    make(scope, new Fields(config, [...known, 'apiVersion', 'kind', 'metadata'], 'this plugin', scope.onUnknownField));
}

function metadataOf(fields: Fields<Header>): Fields<(typeof METADATA_FIELDS)[number]> {
  return new Fields(fields.get('metadata') ?? mapNode(), METADATA_FIELDS, 'metadata', () => {});
}

function data(kind: 'ConfigMap' | 'Secret'): Configure<Generate> {
  return plugin(SECRET_FIELDS, (scope, fields) => dataGenerator(scope, kind, fields, undefined, metadataOf(fields)));
}

export const BUILTIN_GENERATORS: ReadonlyMap<string, Configure<Generate>> = new Map(
  Object.entries({
    ConfigMapGenerator: data('ConfigMap'),
    SecretGenerator: data('Secret'),
    IAMPolicyGenerator: plugin(IAM_FIELDS, (_, fields) => iamPolicyGenerator(fields)),
    HelmChartInflationGenerator: helmPluginGenerator,
  }),
);

function affixes(...sides: ('prefix' | 'suffix')[]): Configure<Transform> {
  return plugin([...sides, 'fieldSpecs'], (scope, fields) => {
    if (!fields.get('fieldSpecs'))
      throw new KustardError('the plugin needs fieldSpecs, such as path: metadata/name', fields.node);
    const specs = readFieldSpecs(fields, 'fieldSpecs');
    const steps = sides.map((side) => addAffix(scope, `${side}es`, fields.scalar(side), specs));
    return (set) => {
      for (const step of steps) step(set);
    };
  });
}

function pairs(field: 'labels' | 'annotations'): Configure<Transform> {
  return plugin([field, 'fieldSpecs'], (scope, fields) =>
    addPairs(scope, field, fields.pairs(field), readFieldSpecs(fields, 'fieldSpecs'), fields.node),
  );
}

export const BUILTIN_TRANSFORMERS: ReadonlyMap<string, Configure<Transform>> = new Map(
  Object.entries({
    AnnotationsTransformer: pairs('annotations'),
    HashTransformer: plugin(
      [],
      ({ build }) =>
        (set) =>
          addHashes(build, set),
    ),
    ImageTagTransformer: plugin(['imageTag', 'fieldSpecs'], (scope, fields) =>
      setImages(scope, [fields.child('imageTag', IMAGE_FIELDS)], readFieldSpecs(fields, 'fieldSpecs')),
    ),
    LabelTransformer: pairs('labels'),
    NamespaceTransformer: plugin(['fieldSpecs', 'unsetOnly', 'setRoleBindingSubjects'], (scope, fields) =>
      setNamespace(
        scope,
        metadataOf(fields).scalar('namespace'),
        readFieldSpecs(fields, 'fieldSpecs'),
        readNamespaceOptions(fields),
      ),
    ),
    PatchJson6902Transformer: plugin(['target', 'path', 'jsonOp'], (scope, fields) =>
      jsonPatchEntry(scope, fields, fields.scalar('jsonOp')),
    ),
    PatchStrategicMergeTransformer: plugin(['paths', 'patches'], (scope, fields) =>
      mergePatchEntries(scope, [
        ...fields.scalars('paths'),
        ...(fields.text('patches') ? [fields.scalar('patches')] : []),
      ]),
    ),
    PatchTransformer: plugin(PATCH_FIELDS, patchEntry),
    PrefixSuffixTransformer: affixes('prefix', 'suffix'),
    PrefixTransformer: affixes('prefix'),
    ReplacementTransformer: plugin(['replacements'], replacementEntries),
    ReplicaCountTransformer: plugin(['replica', 'fieldSpecs'], (scope, fields) =>
      setReplicas(scope, fields.child('replica', REPLICA_FIELDS), readFieldSpecs(fields, 'fieldSpecs')),
    ),
    SuffixTransformer: affixes('suffix'),
    ValueAddTransformer: plugin(VALUE_FIELDS, addValue),
  }),
);
