import { yaml } from '../tree.js';
import type { Dice } from './dice.js';
import { addFile, currentId, type Layer, wideSelector } from './layer.js';
import { isClusterWide } from './objects.js';
import { jsonPatchEntry, mergePatch, patchEntry } from './patches.js';
import { replacementEntry } from './replacements.js';
import { IMAGES, NAMESPACES, pairs } from './values.js';

export function noteRename({ objects }: Layer, prefix = '', suffix = ''): void {
  if (!prefix && !suffix) return;
  for (const object of objects) {
    const id = currentId(object);
    if (!/^(Namespace|APIService|CustomResourceDefinition)$/.test(object.kind)) {
      object.ids = [...object.ids, { ...id, name: prefix + id.name + suffix }];
    }
  }
}

/** Nothing comes back if the move would give two objects one identity. */
export function moveTo({ objects }: Layer, namespace: string): string | undefined {
  const moved = objects.map((object) => {
    const id = currentId(object);
    if (object.kind === 'Namespace') return { name: namespace };
    return isClusterWide(object) ? id : { ...id, namespace };
  });
  if (new Set(moved.map(({ name }, index) => `${objects[index].kind} ${name}`)).size < objects.length) return undefined;
  for (const [index, object] of objects.entries()) object.ids = [...object.ids, moved[index]];
  return namespace;
}

export const imageEntry = (dice: Dice) => ({
  name: dice.word(`${IMAGES} ngin. nginx.* nginx:1.2`),
  newName: dice.maybe(40, () => dice.word(`${IMAGES} other:5000/app`)),
  newTag: dice.maybe(60, () => dice.word('v2 1.10 2 latest')),
  digest: dice.maybe(20, 'sha256:def'),
  tagSuffix: dice.maybe(2, '-slim'),
});

export function replicaEntry({ dice, objects }: Layer) {
  const object = dice.pick(objects.filter(({ kind }) => kind === 'Deployment' || kind === 'StatefulSet'));
  return object && { name: dice.pick(object.ids).name, count: dice.below(5) };
}

const fieldSpecs = (dice: Dice, paths: string, create?: boolean) =>
  dice.some(2, paths.split(' ')).map((path) => ({
    path,
    kind: dice.maybe(path.startsWith('metadata') ? 20 : 100, 'Widget'),
    group: dice.maybe(10, 'example.com'),
    create: create ?? dice.maybe(50, true),
  }));

export const labelEntry = (dice: Dice) => ({
  pairs: pairs(dice),
  includeSelectors: dice.maybe(40, true),
  includeTemplates: dice.maybe(30, true),
  fields: dice.maybe(10, () => fieldSpecs(dice, 'spec/selector spec/tags', true)),
});

/** A file for `configurations`. */
export function configuration(dice: Dice) {
  const reference = () => ({
    kind: dice.word('Secret Service ConfigMap Widget ServiceAccount'),
    version: dice.maybe(50, 'v1'),
    fieldSpecs: dice
      .some(2, ['spec/ref', 'spec/owner/name', 'spec/secretName'])
      .map((path) => ({ kind: 'Widget', path })),
  });
  return {
    nameReference: dice.maybe(70, () => dice.several(2, reference)),
    namespace: dice.maybe(30, () => fieldSpecs(dice, 'spec/ref/namespace spec/home', true)),
    namePrefix: dice.maybe(15, () => fieldSpecs(dice, 'spec/secretName metadata/labels/app', false)),
    commonLabels: dice.maybe(30, () => fieldSpecs(dice, 'spec/selector spec/template/metadata/labels', true)),
    templateLabels: dice.maybe(15, () => fieldSpecs(dice, 'spec/template/metadata/labels', true)),
    commonAnnotations: dice.maybe(20, () => fieldSpecs(dice, 'spec/notes', true)),
    images: dice.maybe(30, () => fieldSpecs(dice, 'spec/image', false)),
    replicas: dice.maybe(20, () => fieldSpecs(dice, 'spec/size', true)),
    varReference: dice.maybe(30, [{ kind: 'ConfigMap', path: 'data' }]),
  };
}

export const builtin = (dice: Dice, kind: string, fields, metadata = {}) =>
  fields && { apiVersion: 'builtin', kind, metadata: { name: dice.unique('plugin'), ...metadata }, ...fields };

/** The configuration of a built-in transformer. */
export function transformerPlugin(layer: Layer) {
  const { dice } = layer;
  const plugin = (kind, fields, metadata?) => builtin(dice, `${kind}Transformer`, fields, metadata);
  const affixes = (kind, fields) => {
    noteRename(layer, fields.prefix, fields.suffix);
    return plugin(kind, { ...fields, fieldSpecs: [{ path: 'metadata/name' }] });
  };
  return dice.either(
    () => plugin('Label', { labels: pairs(dice), fieldSpecs: fieldSpecs(dice, 'metadata/labels spec/selector') }),
    () =>
      plugin('Annotations', {
        annotations: pairs(dice),
        fieldSpecs: fieldSpecs(dice, 'metadata/annotations spec/notes'),
      }),
    () => dice.maybe(20, () => plugin('Hash', {})),
    () => affixes('Prefix', { prefix: 'x-' }),
    () => affixes('Suffix', { suffix: '-y' }),
    () => affixes('PrefixSuffix', { prefix: dice.maybe(70, 'x-'), suffix: dice.maybe(70, '-y') }),
    () =>
      plugin('ImageTag', { imageTag: imageEntry(dice), fieldSpecs: dice.maybe(50, fieldSpecs(dice, 'spec/image')) }),
    () => plugin('Patch', patchEntry(layer)),
    () => plugin('PatchJson6902', jsonPatchEntry(layer, 'jsonOp')),
    () => plugin('Replacement', { replacements: [replacementEntry(layer)] }),
    () => {
      const replica = replicaEntry(layer);
      return plugin(
        'ReplicaCount',
        replica && { replica, fieldSpecs: [{ path: 'spec/replicas', create: dice.chance(50) }] },
      );
    },
    () => {
      if (!layer.merges) return undefined;
      const patches = yaml(mergePatch(layer, dice.pick(layer.objects)));
      return plugin('PatchStrategicMerge', dice.chance(50) ? { patches } : { paths: [addFile(layer, patches)] });
    },
    () => {
      const unsetOnly = dice.maybe(40, true);
      const namespace = unsetOnly ? 'three' : moveTo(layer, dice.word(NAMESPACES));
      const fields = {
        unsetOnly,
        setRoleBindingSubjects: dice.maybe(60, () => dice.word('none allServiceAccounts defaultOnly')),
        fieldSpecs: dice.maybe(50, () => fieldSpecs(dice, 'metadata/namespace spec/ref/namespace')),
      };
      return plugin('Namespace', namespace && fields, { namespace });
    },
    () => {
      const target = {
        selector: wideSelector(layer, dice.pick(layer.objects)),
        fieldPath: dice.word('added/a metadata/labels/app'),
      };
      return plugin('ValueAdd', {
        value: dice.maybe(80, dice.word('red 1')),
        targets: [{ ...target, filePathPosition: dice.maybe(30, 2) }],
      });
    },
  );
}
