/** What each command line of `kustard edit` does, by the rules in `edit/rules/`. */
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { withTextField } from '../../edit/rules/fields.js';
import { setImages, setImagesOrPostpone } from '../../edit/rules/images.js';
import { addItems, removeItems } from '../../edit/rules/lists.js';
import {
  addLabelsWithoutSelector,
  addPairs,
  type OnConflict,
  type Pairs,
  removePairs,
} from '../../edit/rules/pairs.js';
import { addPatches, removePatch } from '../../edit/rules/patches.js';
import { setReplicas } from '../../edit/rules/replicas.js';
import { SELECTOR_FIELDS } from '../../resource/select/selector.js';
import { fromValue } from '../../yaml/json.js';
import { type Node, type Scalar, stringNode } from '../../yaml/tree.js';
import { isInPlace } from '../session/root.js';
import { commaItems, type Edit, type EditCall } from './call.js';
import { addGenerator, removeGenerator, setGenerator } from './generators.js';
import { addBases, addExisting, addRequired, removeMatching } from './paths.js';
import type { VERBS, Verb } from './syntax.js';

const BUILD_METADATA = ['originAnnotations', 'transformerAnnotations', 'managedByLabel'];
const ANNOTATION_KEY = /^(?:[a-z](?:[-a-z\d.]{0,251}[a-z\d])?\/)?[a-z\d](?:[-\w.]{0,61}[a-z\d])?$/i;

export const EDITS: { readonly [V in Verb]: Record<keyof (typeof VERBS)[V]['subjects'], Edit> } = {
  set: {
    image(kustomization, { args }) {
      const overrides = args.map((text) => stringNode(text));
      return (isInPlace() ? setImagesOrPostpone : setImages)(kustomization, overrides);
    },
    replicas: (kustomization, { args }) => setReplicas(kustomization, pairsOf(args, '=')),
    namespace: setText('namespace'),
    nameprefix: setText('namePrefix'),
    namesuffix: setText('nameSuffix'),
    label: (kustomization, { args }) => addPairs(kustomization, 'commonLabels', pairsOf(args, ':')),
    annotation(kustomization, { args }) {
      const pairs = pairsOf(args, ':');
      const invalid = [...pairs.keys()].find((key) => !ANNOTATION_KEY.test(key));
      if (invalid) throw new KustardError(`${JSON.stringify(invalid)} is no valid key for an annotation`);
      return addPairs(kustomization, 'commonAnnotations', pairs);
    },
    configmap: setGenerator('configMapGenerator'),
    secret: setGenerator('secretGenerator'),
    buildmetadata(kustomization, call) {
      const rest = removeItems(kustomization, 'buildMetadata', (option) => !commaItems(call).includes(option));
      return addItems(rest, 'buildMetadata', buildMetadataOf(call));
    },
  },
  add: {
    resource: addRequired('resources'),
    base: addBases,
    component: addRequired('components'),
    generator: addExisting('generators'),
    transformer: addExisting('transformers'),
    patch(kustomization, call) {
      const entry = patchOf(call);
      if (removePatch(kustomization, entry) === kustomization) return addPatches(kustomization, [entry]);
      call.notice('the patch is already in patches');
      return kustomization;
    },
    label(kustomization, call) {
      const { withoutSelector, includeTemplates = false } = call.flags;
      const pairs = pairsOf(call.args, ':');
      if (withoutSelector) return addLabelsWithoutSelector(kustomization, pairs, includeTemplates, unlessForced(call));
      if (includeTemplates) throw new KustardError('--include-templates needs --without-selector');
      return addPairs(kustomization, 'commonLabels', pairs, unlessForced(call));
    },
    annotation: (kustomization, call) =>
      addPairs(kustomization, 'commonAnnotations', pairsOf(call.args, ':'), unlessForced(call)),
    configmap: addGenerator('configMapGenerator'),
    secret: addGenerator('secretGenerator'),
    buildmetadata: (kustomization, call) =>
      addItems(kustomization, 'buildMetadata', buildMetadataOf(call), (option) => {
        throw new KustardError(`${option} is already in buildMetadata`);
      }),
  },
  remove: {
    resource: removeMatching('resources'),
    component: removeMatching('components'),
    transformer: removeMatching('transformers'),
    patch(kustomization, call) {
      const edited = removePatch(kustomization, patchOf(call));
      if (edited === kustomization) call.notice('no entry of patches has this patch and this target');
      return edited;
    },
    label: removeKeys('commonLabels'),
    annotation: removeKeys('commonAnnotations'),
    configmap: removeGenerator('configMapGenerator'),
    secret: removeGenerator('secretGenerator'),
    buildmetadata(kustomization, call) {
      const options = buildMetadataOf(call).map(({ text }) => text);
      return removeItems(kustomization, 'buildMetadata', (option) => options.includes(option));
    },
  },
};

function setText(field: string): Edit {
  return (kustomization, { args }) => withTextField(kustomization, field, stringNode(args[0] ?? ''));
}

function removeKeys(field: string): Edit {
  return (kustomization, call) => {
    if (commaItems(call).includes('')) throw new KustardError('a key is empty');
    return removePairs(kustomization, field, commaItems(call), call.flags.ignoreNonExistence ?? false);
  };
}

/** A key alone has an empty value. */
function pairsOf(args: readonly string[], separator: string): Pairs {
  const pairs = args.map((arg): [string, Scalar] => {
    const [key, ...value] = arg.split(separator);
    if (!key) throw new KustardError(`${JSON.stringify(arg)} has no name before its ${separator}`);
    return [key, stringNode(value.join(separator))];
  });
  return new Map(pairs);
}

function unlessForced({ flags }: EditCall): OnConflict {
  return (key, old) => {
    if (!flags.force) throw new KustardError(`${key} is already set here`, old, 'Add --force to overwrite it.');
  };
}

function buildMetadataOf(call: EditCall): Scalar[] {
  return commaItems(call).map((option) => {
    if (BUILD_METADATA.includes(option)) return stringNode(option);
    const hint = didYouMean(option, BUILD_METADATA) ?? `The known ones are ${BUILD_METADATA.join(', ')}.`;
    throw new KustardError(`${JSON.stringify(option)} is no option of buildMetadata`, NOWHERE, hint);
  });
}

function patchOf({ flags }: EditCall): Node {
  const { path, patch } = flags;
  if (!path === !patch) throw new KustardError('give either --path or --patch');
  const target = SELECTOR_FIELDS.filter((name) => flags[name]).map((name) => [name, flags[name]]);
  return fromValue({
    ...(path ? { path } : { patch }),
    target: target.length ? Object.fromEntries(target) : undefined,
  });
}
