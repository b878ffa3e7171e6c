import { posix } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import type { Warning } from '../diagnostics/warning.js';
import { withField } from '../edit/rules/fields.js';
import { setImages } from '../edit/rules/images.js';
import { addItems } from '../edit/rules/lists.js';
import { addLabelsWithoutSelector, addPairs, type OnConflict, type Pairs } from '../edit/rules/pairs.js';
import { addPatches } from '../edit/rules/patches.js';
import { setReplicas } from '../edit/rules/replicas.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { looksRemote } from '../engine/interfaces/host.js';
import { blame } from '../engine/load/context.js';
import { expandGlob, isGlob } from '../engine/load/glob.js';
import { type MapNode, type Scalar, stringNode, textOf } from '../yaml/tree.js';
import type { KustomizeOptions } from './source/options.js';
import { type Environment, expandBuildVariables, unknownVariables } from './variables.js';

interface App {
  readonly files: FileTree;
  readonly path: string;
  readonly env: Environment;
}

/** Changes the app's own kustomization as Argo CD does for `spec.source.kustomize`. It adds no overlay. */
export function applyOptions(kustomization: MapNode, options: KustomizeOptions, app: App): MapNode {
  const { images, replicas, patches, components } = options;
  let edited = kustomization;
  for (const name of ['namePrefix', 'nameSuffix', 'namespace'] as const) {
    const value = options[name];
    if (value) edited = withField(edited, name, stringNode(value.text, value));
  }
  if (images) edited = withImages(edited, images, app.env);
  if (replicas) edited = setReplicas(edited, replicas);
  edited = addAnnotations(addLabels(edited, options, app.env), options, app.env);
  if (patches) edited = addPatches(edited, patches);
  if (components) {
    const found = components.flatMap((entry) => componentsFor(entry, options, app));
    edited = addItems(edited, 'components', found);
  }
  return edited;
}

/** Argo CD makes a variable that it does not know empty, without a word. */
export function variableWarnings(options: KustomizeOptions, env: Environment): Warning[] {
  const { images = [], commonLabels, commonAnnotations, commonAnnotationsEnvsubst } = options;
  const annotations = commonAnnotationsEnvsubst ? commonAnnotations : undefined;
  return [...images, ...(commonLabels?.values() ?? []), ...(annotations?.values() ?? [])].flatMap((place) =>
    unknownVariables(place.text, env).map(([name, hint]): Warning => {
      return { code: 'skipped', message: `$${name} is not set, and is taken as empty`, place, hint };
    }),
  );
}

function withImages(kustomization: MapNode, images: readonly Scalar[], env: Environment): MapNode {
  try {
    return setImages(
      kustomization,
      images.map((image) => expanded(image, env)),
    );
  } catch (error) {
    const [unset] = images.flatMap(({ text }) => unknownVariables(text, env));
    if (!(error instanceof KustardError) || !unset) throw error;
    throw error.retold({ hint: `$${unset[0]} is not set. ${unset[1] ?? ''}`.trimEnd() });
  }
}

function expanded(value: Scalar, env: Environment): Scalar {
  return stringNode(expandBuildVariables(value.text, env), value);
}

/** In the order of their keys, as kustomize writes them. With `env`, their variables are expanded. */
function sorted(pairs: Pairs, env?: Environment): Pairs {
  const entries = [...pairs].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(entries.map(([key, value]) => [key, env ? expanded(value, env) : value]));
}

/** An equal value is no conflict: the UI starts from the announced pairs and sends them all back. */
function refuseOtherValue(option: string, forcedBy: keyof KustomizeOptions, options: KustomizeOptions): OnConflict {
  return (key, old, value) => {
    if (options[forcedBy] || textOf(old) === value) return;
    const hint = `Set the parameter ${forcedBy} to "true" to overwrite it.`;
    throw new KustardError(`the parameter ${option} sets ${key}, which is already set here`, old, hint);
  };
}

function addLabels(kustomization: MapNode, options: KustomizeOptions, env: Environment): MapNode {
  const { commonLabels, labelWithoutSelector, labelIncludeTemplates = false } = options;
  if (!commonLabels) return kustomization;
  const pairs = sorted(commonLabels, env);
  const onConflict = refuseOtherValue('commonLabels', 'forceCommonLabels', options);
  if (labelWithoutSelector) return addLabelsWithoutSelector(kustomization, pairs, labelIncludeTemplates, onConflict);
  if (labelIncludeTemplates) throw new KustardError('the parameter labelIncludeTemplates needs labelWithoutSelector');
  return addPairs(kustomization, 'commonLabels', pairs, onConflict);
}

function addAnnotations(kustomization: MapNode, options: KustomizeOptions, env: Environment): MapNode {
  if (!options.commonAnnotations) return kustomization;
  const pairs = sorted(options.commonAnnotations, options.commonAnnotationsEnvsubst ? env : undefined);
  const onConflict = refuseOtherValue('commonAnnotations', 'forceCommonAnnotations', options);
  return addPairs(kustomization, 'commonAnnotations', pairs, onConflict);
}

/** What matches nothing goes in as written, and the build says what is wrong with it. */
function componentsFor(entry: Scalar, options: KustomizeOptions, { files, path }: App): Scalar[] {
  const { text } = entry;
  try {
    if (options.ignoreMissingComponents && !('path' in files.find(posix.join(path, text)))) return [];
    const matches = isGlob(text) && !looksRemote(text) ? expandGlob(files, path, text) : [];
    return (matches.length ? matches : [text]).map((component) => stringNode(component, entry));
  } catch (error) {
    throw blame(error, entry);
  }
}
