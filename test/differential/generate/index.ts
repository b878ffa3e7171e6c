import type { Value } from '../tree.js';
import { Documents, TOP, type Tree, yaml } from '../tree.js';
import { Dice } from './dice.js';
import { generatorEntry, generatorOptions } from './generators.js';
import { addFile, allIds, currentId, type Known, known, type Layer } from './layer.js';
import { localCopy } from './local-copy.js';
import { isClusterWide, object } from './objects.js';
import { jsonPatchEntry, mergePatchEntry, patchEntry } from './patches.js';
import { replacementEntry, varEntry } from './replacements.js';
import { addProbe } from './tracking.js';
import {
  builtin,
  configuration,
  imageEntry,
  labelEntry,
  moveTo,
  noteRename,
  replicaEntry,
  transformerPlugin,
} from './transformers.js';
import { NAMESPACES, pairs, text } from './values.js';

const MERGE_PERCENT = 12;
const LOCAL_COPY_PERCENT = 12;
const KINDS = ['Service', 'Deployment', 'Widget', 'ConfigMap', 'Namespace'];

/** A tree with few kinds and many steps of one sort has more steps that meet in one field. */
interface Theme {
  readonly kinds: RegExp;
  readonly perFile: number;
  readonly often?: RegExp;
}

const THEMES: Theme[] = [
  { kinds: /./, perFile: 4 },
  { kinds: /./, perFile: 4 },
  { kinds: /Role|ServiceAccount/, perFile: 4, often: /^name/ },
  { kinds: /ConfigMap|Secret|Pod$|Service$|Webhook| Role$/, perFile: 3, often: /^name|Generator/ },
  { kinds: /Deployment|StatefulSet|CronJob/, perFile: 1, often: /abels|Annotations|patches|replacements/ },
  { kinds: /Widget|ConfigMap/, perFile: 1, often: /patches|replacements|vars|configurations|transformers/ },
];

/** The tree of kustomizations for a seed. Its folder TOP is the one to build. */
export function generateTree(seed: number): Tree {
  const maker = new TreeMaker(new Dice(seed));
  maker.kustomization(TOP, maker.dice.below(3));
  return maker.tree;
}

function isTaken(objects: readonly Known[], candidate: Known): boolean {
  const { name, namespace = 'default' } = currentId(candidate);
  const isSame = (id) => id.name === name && (isClusterWide(candidate) || (id.namespace ?? 'default') === namespace);
  return objects.some((other) => other.kind === candidate.kind && allIds(other).some(isSame));
}

class TreeMaker {
  readonly tree: Tree = {};
  readonly #theme: Theme;
  readonly #merges: boolean;
  readonly #namespace: string | undefined;
  #wantsLocalCopy: boolean;
  readonly #freeVars = ['VAR1', 'VAR0'];

  constructor(readonly dice: Dice) {
    this.#theme = dice.pick(THEMES);
    this.#merges = dice.chance(MERGE_PERCENT);
    this.#wantsLocalCopy = dice.chance(LOCAL_COPY_PERCENT);
    this.#namespace = dice.maybe(35, () => dice.word(NAMESPACES));
  }

  /** Writes a kustomization, and gives the objects that it builds. */
  kustomization(folder: string, depth: number, isShared = false): Known[] {
    const layer = this.#layer(folder, []);
    const resources = depth > 0 ? this.#bases(layer, depth - 1, isShared) : [];
    if (this.#wantsLocalCopy && this.dice.chance(50)) {
      this.#wantsLocalCopy = false;
      resources.push(localCopy(layer, this.#namespace));
    }
    if (depth === 0 || this.dice.chance(40))
      resources.push(...this.#files(layer, depth === 0 && this.#theme.perFile > 1 ? 3 : 1, isShared));
    this.#write(layer, { resources }, { isShared });
    return layer.objects;
  }

  #layer(folder: string, objects: Known[]): Layer {
    return { dice: this.dice, tree: this.tree, folder, merges: this.#merges, objects };
  }

  /** One base, or several overlays of one. */
  #bases(layer: Layer, depth: number, isShared: boolean): string[] {
    const { dice } = this;
    const base = dice.unique('base');
    const branches = !isShared && dice.chance(35) ? 2 + dice.below(2) : 0;
    const objects = this.kustomization(base, depth, isShared || branches > 0);
    if (branches === 0) {
      layer.objects = objects;
      return [`../${base}`];
    }
    const byNamespace = dice.chance(objects.some(isClusterWide) ? 0 : 50);
    return Array.from({ length: branches }, (_, index) => {
      const branch = this.#layer(
        dice.unique('overlay'),
        objects.map((one) => ({ ...one })),
      );
      const own = byNamespace
        ? { namespace: ['one', 'two', 'three'][index] }
        : dice.pick([{ namePrefix: `b${index}-` }, { nameSuffix: `-b${index}` }]);
      this.#write(branch, { resources: [`../${base}`] }, { isShared: true, own });
      // From here on, only the current name tells the copies apart.
      layer.objects.push(
        ...branch.objects.map((one) => ({
          ...one,
          ids: [currentId(one)],
          hiddenIds: [...(one.hiddenIds ?? []), ...one.ids],
        })),
      );
      return `../${branch.folder}`;
    });
  }

  #files(layer: Layer, most: number, isShared: boolean): string[] {
    const { dice } = this;
    return dice.several(most, () => {
      const docs = dice.several(this.#theme.perFile, () => {
        const doc: Value = object(dice, this.#theme.kinds, this.#namespace);
        if (isTaken(layer.objects, known(doc)) || (isShared && /^(Namespace|APIService|CustomR)/.test(doc.kind)))
          return undefined;
        if (dice.chance(2)) doc.metadata.annotations = { 'config.kubernetes.io/local-config': 'true' };
        layer.objects.push(known(doc));
        return doc;
      });
      if (dice.chance(92))
        return addFile(layer, docs.length === 1 && dice.chance(20) ? new Documents(docs, 'json') : yaml(...docs));
      return addFile(layer, yaml({ apiVersion: 'v1', kind: dice.word('List List ThingList'), items: docs }));
    });
  }

  #component(host: Layer, isShared: boolean): string {
    const layer = this.#layer(this.dice.unique('component'), host.objects);
    const resources = this.dice.maybe(40, () => this.#files(layer, 1, isShared)) ?? [];
    this.#write(layer, { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', resources }, { isShared });
    host.objects = layer.objects;
    return `../${layer.folder}`;
  }

  /** The fields are made in the order in which they take effect, so that each sees the objects as they then are. */
  #write(layer: Layer, fields, { isShared, own = {} }: { isShared: boolean; own?: Value }): void {
    const { dice } = this;
    const odds = (field: string, percent: number) => percent * (this.#theme.often?.test(field) ? 2.5 : 1);
    const list = (field: string, percent: number, most: number, make: () => unknown) => {
      const entries = dice.maybe(odds(field, percent), () => dice.several(most, make));
      if (entries?.length) fields[field] = entries;
    };
    const aimed = (make: (layer: Layer) => unknown) => () => (layer.objects.length > 0 ? make(layer) : undefined);
    const plugin = (config) => {
      if (!config || dice.chance(40)) return config && yaml(config);
      if (dice.chance(80)) return addFile(layer, yaml(config), 'plugin');
      const inner = { ...layer, folder: `${layer.folder}/${dice.unique('plugins')}` };
      this.tree[`${inner.folder}/kustomization.yaml`] = yaml({ resources: [addFile(inner, yaml(config), 'plugin')] });
      return inner.folder.slice(layer.folder.length + 1);
    };

    list('configurations', 15, 1, () => addFile(layer, yaml(configuration(dice))));
    list('configMapGenerator', 35, 2, () => generatorEntry(layer, 'ConfigMap', this.#namespace));
    list('secretGenerator', 20, 2, () => generatorEntry(layer, 'Secret', this.#namespace));
    fields.generatorOptions = dice.maybe(10, () => generatorOptions(dice));
    list('generators', 6, 1, () => {
      const kind = dice.word('ConfigMap Secret');
      const { name, namespace, ...entry } = generatorEntry(layer, kind, this.#namespace);
      return plugin(builtin(dice, `${kind}Generator`, entry, { name, namespace }));
    });
    list('components', fields.kind ? 5 : 15, 2, () => this.#component(layer, isShared));
    list('patchesStrategicMerge', this.#merges ? 30 : 0, 2, aimed(mergePatchEntry));
    list('patches', this.#merges ? 75 : 25, 3, aimed(patchEntry));
    const namespace = own.namespace ?? dice.maybe(odds('namespace', 25), () => dice.word(NAMESPACES));
    fields.namespace = namespace && moveTo(layer, namespace);
    fields.namePrefix = own.namePrefix ?? dice.maybe(odds('namePrefix', 25), () => dice.word('p- q-'));
    fields.nameSuffix = own.nameSuffix ?? dice.maybe(odds('nameSuffix', 18), () => dice.word('-s -t'));
    noteRename(layer, fields.namePrefix, fields.nameSuffix);
    list('labels', 25, 2, () => labelEntry(dice));
    fields.commonLabels = dice.maybe(odds('commonLabels', 18), () => pairs(dice));
    fields.commonAnnotations = dice.maybe(odds('commonAnnotations', 18), () => pairs(dice, text));
    list('patchesJson6902', 8, 2, aimed(jsonPatchEntry));
    list('replicas', 15, 2, () => replicaEntry(layer));
    list('images', 25, 3, () => imageEntry(dice));
    list('replacements', 35, 2, aimed(replacementEntry));
    list(
      'transformers',
      18,
      1,
      aimed(() => plugin(transformerPlugin(layer))),
    );
    list(
      'vars',
      isShared ? 0 : 12,
      2,
      aimed(() => (this.#freeVars.length > 0 ? varEntry(layer, this.#freeVars.pop()) : undefined)),
    );
    if (dice.chance(12)) addProbe(layer, fields);
    if (layer.folder === TOP) {
      fields.buildMetadata = dice.maybe(12, () =>
        dice.some(3, ['originAnnotations', 'transformerAnnotations', 'managedByLabel']),
      );
      const lists = { orderFirst: dice.some(2, KINDS), orderLast: dice.some(2, KINDS) };
      fields.sortOptions = dice.maybe(
        20,
        dice.pick([{ order: 'fifo' }, { order: 'legacy', legacySortOptions: dice.maybe(70, lists) }]),
      );
    }
    this.tree[`${layer.folder}/kustomization.yaml`] = yaml(fields);
  }
}
