/** The steps that a kustomization's own fields ask for, in the order in which kustomize runs them. */
import type { Place } from '../../diagnostics/place.js';
import type { FieldConfig } from '../../kubernetes/fields/field-config.js';
import { withRollouts } from '../../kubernetes/fields/rollouts.js';
import { DATA_FIELDS, dataGenerator, GENERATOR_OPTIONS, SECRET_FIELDS } from '../generators/data.js';
import { helmGenerators } from '../generators/helm.js';
import type { Scope } from '../scope/scope.js';
import type { Generate, Step, Transform } from '../scope/step.js';
import { IMAGE_FIELDS, setImages } from '../transformers/images.js';
import { setNamespace } from '../transformers/namespace.js';
import { addPairs, LABEL_FIELDS, labelSpecs } from '../transformers/pairs.js';
import { jsonPatchEntry, mergePatchEntries, PATCH_FIELDS, patchEntry } from '../transformers/patches/entries.js';
import { addAffix } from '../transformers/rename.js';
import { replacementEntries } from '../transformers/replacements/apply.js';
import { REPLICA_FIELDS, setReplicas } from '../transformers/replicas.js';

/** `kind` is kustomize's name for the step, and `times` how many of its steps this one stands for. */
function step<Run>(scope: Scope, kind: string, place: Place, run: Run, times = 1): Step<Run> {
  const origin = scope.builtinOrigin(kind);
  return { run, place, origins: origin ? Array.from({ length: times }, () => origin) : [] };
}

export function generatorSteps(scope: Scope): Step<Generate>[] {
  const { fields } = scope;
  const shared = fields.child('generatorOptions', GENERATOR_OPTIONS);
  return [
    ...fields
      .children('configMapGenerator', DATA_FIELDS)
      .map((entry) => step(scope, 'ConfigMapGenerator', entry.node, dataGenerator(scope, 'ConfigMap', entry, shared))),
    ...fields
      .children('secretGenerator', SECRET_FIELDS)
      .map((entry) => step(scope, 'SecretGenerator', entry.node, dataGenerator(scope, 'Secret', entry, shared))),
    ...helmGenerators(scope).map(({ place, run }) => step(scope, 'HelmChartInflationGenerator', place, run)),
  ];
}

export function transformerSteps(scope: Scope, plainConfig: FieldConfig): Step<Transform>[] {
  const { fields } = scope;
  const config = scope.settings['crd-aware'] ? withRollouts(plainConfig) : plainConfig;
  const steps: Step<Transform>[] = [];
  const add = (kind: string, place: Place, run: Transform, times?: number): void => {
    steps.push(step(scope, `${kind}Transformer`, place, run, times));
  };

  const mergePatches = fields.scalars('patchesStrategicMerge');
  if (mergePatches.length > 0) {
    add('PatchStrategicMerge', fields.place('patchesStrategicMerge'), mergePatchEntries(scope, mergePatches));
  }
  for (const entry of fields.children('patches', PATCH_FIELDS)) add('Patch', entry.node, patchEntry(scope, entry));

  const [namespace, prefix, suffix] = [
    fields.scalar('namespace'),
    fields.scalar('namePrefix'),
    fields.scalar('nameSuffix'),
  ];
  if (namespace.text) add('Namespace', namespace, setNamespace(scope, namespace, config.namespace));
  if (prefix.text) add('Prefix', prefix, addAffix(scope, 'prefixes', prefix, config.namePrefix));
  if (suffix.text) add('Suffix', suffix, addAffix(scope, 'suffixes', suffix, config.nameSuffix));

  const [labels, commonLabels] = [fields.children('labels', LABEL_FIELDS), fields.pairs('commonLabels')];
  for (const entry of labels) {
    add('Label', entry.node, addPairs(scope, 'labels', entry.pairs('pairs'), labelSpecs(entry, config), entry.node));
  }
  if (labels.length + commonLabels.length > 0) {
    const place = fields.place('commonLabels');
    add('Label', place, addPairs(scope, 'labels', commonLabels, config.commonLabels, place));
  }
  const annotations = fields.pairs('commonAnnotations');
  if (annotations.length > 0) {
    const place = fields.place('commonAnnotations');
    add('Annotations', place, addPairs(scope, 'annotations', annotations, config.commonAnnotations, place));
  }

  for (const entry of fields.children('patchesJson6902', PATCH_FIELDS)) {
    add('PatchJson6902', entry.node, jsonPatchEntry(scope, entry, entry.scalar('patch')));
  }
  for (const entry of fields.children('replicas', REPLICA_FIELDS)) {
    add('ReplicaCount', entry.node, setReplicas(scope, entry, config.replicas));
  }
  const images = [...fields.children('images', IMAGE_FIELDS), ...fields.children('imageTags', IMAGE_FIELDS)];
  if (images.length > 0)
    add('ImageTag', fields.place('images'), setImages(scope, images, config.images), images.length);
  if (fields.list('replacements').length > 0)
    add('Replacement', fields.place('replacements'), replacementEntries(scope, fields));
  return steps;
}
