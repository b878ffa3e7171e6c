import { posix } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import type { Place, Source } from '../diagnostics/place.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { looksRemote } from '../engine/interfaces/host.js';
import { field } from '../engine/kustomization/field-names.js';
import { expandGlob, isGlob } from '../engine/load/glob.js';
import { truthOf } from '../quirks/typing.js';
import { type MapNode, mapNode, type Node, scalarNode, stringNode, textOf } from '../yaml/tree.js';
import { listField, mapField, withField, withListField, withoutField } from './fields.js';
import { imageEntry } from './images.js';
import type { KustomizeOptions, OptionName } from './source/options.js';
import { type Environment, expandBuildVariables } from './variables.js';

interface App {
  readonly files: FileTree;
  readonly path: string;
  readonly env: Environment;
}

type Edit = (kustomization: MapNode, options: KustomizeOptions, app: App) => MapNode;

/** Changes the app's own kustomization as Argo CD does for `spec.source.kustomize`. It adds no overlay. */
export const applyOptions: Edit = (kustomization, options, app) =>
  [setNames, setImages, setReplicas, addLabels, addAnnotations, addPatches, addComponents].reduce(
    (edited, edit) => edit(edited, options, app),
    kustomization,
  );

/** Messages name a parameter as they would a file. */
function sourceOf(option: OptionName, text: string): Source {
  return { name: `parameter ${option}`, text };
}

function placeOf(option: OptionName, text: string): Place {
  return { source: sourceOf(option, text), offset: 0 };
}

function setNames(kustomization: MapNode, options: KustomizeOptions): MapNode {
  return (['namePrefix', 'nameSuffix', 'namespace'] as const).reduce((edited, name) => {
    const value = options[name];
    return value ? withField(edited, name, value) : edited;
  }, kustomization);
}

const nameOf = (entry: Node): string => textOf(field(entry, 'name'));

/** One entry for each name, sorted by name: the last of the new ones, or else the first of the old. */
function replaceByName(old: readonly Node[], added: readonly Node[]): Node[] {
  const entries = new Map([...old.toReversed(), ...added].map((entry) => [nameOf(entry), entry]));
  return [...entries.keys()].sort().map((name) => entries.get(name) as Node);
}

function setImages(kustomization: MapNode, { images }: KustomizeOptions, { env }: App): MapNode {
  if (!images) return kustomization;
  const old = [...listField(kustomization, 'images'), ...listField(kustomization, 'imageTags')];
  const entryOf = (name: string): Node | undefined => old.find((entry) => nameOf(entry) === name);
  const added = images.map((image) => imageEntry(expandBuildVariables(image.text, env), image, entryOf));
  return withListField(withoutField(kustomization, 'imageTags'), 'images', replaceByName(old, added));
}

function setReplicas(kustomization: MapNode, { replicas }: KustomizeOptions): MapNode {
  if (!replicas) return kustomization;
  const added = [...replicas].map(([name, place]) => {
    const count = place.text;
    if (!/^[+-]?\d{1,15}$/.test(count)) throw new KustardError(`the count of ${name} must be a whole number`, place);
    const number = scalarNode({ text: String(Number(count)), type: 'int', place });
    return mapNode([['name', stringNode(name, place)]], place).set('count', number);
  });
  return withListField(kustomization, 'replicas', replaceByName(listField(kustomization, 'replicas'), added));
}

const FORCED_BY = { commonLabels: 'forceCommonLabels', commonAnnotations: 'forceCommonAnnotations' } as const;

/** Adds an option's pairs to the map at `key`. */
function addPairs(
  holder: MapNode,
  key: string,
  option: keyof typeof FORCED_BY,
  options: KustomizeOptions,
  expand: (text: string) => string,
): MapNode {
  let pairs = mapField(holder, key, placeOf(option, ''));
  for (const [name, given] of [...(options[option] ?? [])].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const value = expand(given.text).replace(/^"(.*)"$/s, '$1');
    const old = pairs.get(name);
    // An equal value is no conflict: the UI starts from the announced pairs and sends them all back.
    if (old && textOf(old) !== value && !options[FORCED_BY[option]]) {
      const hint = `Set the parameter ${FORCED_BY[option]} to "true" to overwrite it.`;
      throw new KustardError(`the parameter ${option} sets ${name}, which is already set here`, old, hint);
    }
    pairs = pairs.set(name, stringNode(value, given));
  }
  return withField(holder, key, pairs);
}

function addLabels(kustomization: MapNode, options: KustomizeOptions, { env }: App): MapNode {
  if (!options.commonLabels) return kustomization;
  const expand = (text: string): string => expandBuildVariables(text, env);
  const inTemplates = options.labelIncludeTemplates ?? false;
  if (!options.labelWithoutSelector) {
    if (inTemplates) throw new KustardError('the parameter labelIncludeTemplates needs labelWithoutSelector');
    return addPairs(kustomization, 'commonLabels', 'commonLabels', options, expand);
  }
  const isOn = (entry: Node, flag: string): boolean => truthOf(textOf(field(entry, flag))) ?? false;
  const entries = listField(kustomization, 'labels');
  const alike = entries.find(
    (entry): entry is MapNode =>
      entry.kind === 'map' && !isOn(entry, 'includeSelectors') && isOn(entry, 'includeTemplates') === inTemplates,
  );
  const place = placeOf('commonLabels', '');
  const flag = scalarNode({ text: String(inTemplates), type: 'bool', place });
  const entry = addPairs(
    alike ?? mapNode([['includeTemplates', flag]], place),
    'pairs',
    'commonLabels',
    options,
    expand,
  );
  return withListField(
    kustomization,
    'labels',
    alike ? entries.with(entries.indexOf(alike), entry) : [...entries, entry],
  );
}

function addAnnotations(kustomization: MapNode, options: KustomizeOptions, { env }: App): MapNode {
  if (!options.commonAnnotations) return kustomization;
  const expand = (text: string): string => (options.commonAnnotationsEnvsubst ? expandBuildVariables(text, env) : text);
  return addPairs(kustomization, 'commonAnnotations', 'commonAnnotations', options, expand);
}

function addPatches(kustomization: MapNode, { patches }: KustomizeOptions): MapNode {
  if (!patches) return kustomization;
  const added = patches;
  const stray = added.find((entry) => !field(entry, 'patch') && !field(entry, 'path'));
  if (stray) {
    const hint = 'Write it as in a kustomization: {target: {kind: Deployment}, patch: "…"}';
    throw new KustardError('an entry of patches needs a patch or a path', stray, hint);
  }
  return withListField(kustomization, 'patches', [...listField(kustomization, 'patches'), ...added]);
}

function addComponents(kustomization: MapNode, options: KustomizeOptions, { files, path }: App): MapNode {
  if (!options.components) return kustomization;
  const exists = (entry: string): boolean => ['file', 'folder'].includes(files.find(posix.join(path, entry)).kind);
  const entries = [...listField(kustomization, 'components')];
  const listed = new Set(entries.map(textOf));
  for (const place of options.components) {
    const pattern = place.text;
    if (options.ignoreMissingComponents && !exists(pattern)) continue;
    const matches = isGlob(pattern) && !looksRemote(pattern) ? expandGlob(files, path, pattern, place) : [];
    // What matches nothing goes in as written, and the build says what is wrong with it.
    for (const component of matches.length ? matches : [pattern]) {
      if (!listed.has(component)) entries.push(stringNode(component, place));
      listed.add(component);
    }
  }
  return entries.length ? withListField(kustomization, 'components', entries) : kustomization;
}
