import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { field, keyFor } from '../../engine/kustomization/field-names.js';
import { kustomizationName } from '../../engine/kustomization/locate.js';
import { type MapNode, type Node, type Scalar, stringNode, textOf } from '../../yaml/tree.js';
import type { DirectoryOptions } from './directory.js';
import { KUSTOMIZE_OPTIONS, type KustomizeOptions, type OptionName, type OptionValue } from './options.js';
import { asMap, itemsAt, mapAt, pairsAt, scalarAt, switchAt, textAt, textsAt } from './values.js';

/** An entry of an Application's `plugin.env`. */
export interface EnvEntry {
  readonly name: string;
  readonly value: string;
}

/** An entry of an Application's `plugin.parameters`. */
export interface Parameter {
  readonly name: Scalar;
  readonly string: Scalar | undefined;
  readonly array: readonly Scalar[];
  readonly map: readonly (readonly [string, Scalar])[];
}

/** An Application's `spec.source`, or an item of `spec.sources`. Text that is not set is empty. */
export interface ApplicationSource {
  /** What it was read from. */
  readonly node: MapNode;
  readonly repoURL: string;
  readonly path: string;
  readonly targetRevision: string;
  readonly chart: string;
  readonly ref: string;
  readonly kustomize: { readonly version: string; readonly options: KustomizeOptions } | undefined;
  readonly helm: MapNode | undefined;
  readonly directory: DirectoryOptions | undefined;
  readonly plugin:
    | { readonly name: string; readonly env: readonly EnvEntry[]; readonly parameters: readonly Parameter[] }
    | undefined;
}

export const SOURCE_TYPES = ['kustomize', 'helm', 'directory', 'plugin'] as const;
export type SourceType = (typeof SOURCE_TYPES)[number];

/** Reads a source of an Application. As in Argo CD, a section that sets nothing is dropped, unless it is `plugin`. */
export function readSource(node: Node): ApplicationSource {
  const source = asMap(node, 'a source');
  const unset = SOURCE_TYPES.filter((type) => type !== 'plugin' && setsNothing(field(source, type)));
  return typedSource(unset.reduce((rest, type) => rest.delete(keyFor(rest, type)), source));
}

function setsNothing(section: Node | undefined): boolean {
  return (
    section?.kind === 'map' &&
    section.entries().every(([key, value]) => (key === 'jsonnet' ? setsNothing : isEmpty)(value))
  );
}

function isEmpty(node: Node | undefined): boolean {
  if (node?.kind === 'map') return node.keys.length === 0;
  if (node?.kind === 'list') return node.items.length === 0;
  return !textOf(node) || (node?.type === 'bool' && node.text.toLowerCase() === 'false');
}

export function typedSource(node: MapNode): ApplicationSource {
  const [kustomize, helm, directory, plugin] = SOURCE_TYPES.map((type) => mapAt(node, type));
  return {
    node,
    repoURL: textAt(node, 'repoURL'),
    path: textAt(node, 'path'),
    targetRevision: textAt(node, 'targetRevision'),
    chart: textAt(node, 'chart'),
    ref: textAt(node, 'ref'),
    kustomize: kustomize && { version: textAt(kustomize, 'version'), options: kustomizeOptions(kustomize) },
    helm,
    directory: directory && {
      recurse: switchAt(directory, 'recurse'),
      include: scalarAt(directory, 'include'),
      exclude: scalarAt(directory, 'exclude'),
      disableExtensionFilter: switchAt(directory, 'disableExtensionFilter'),
    },
    plugin: plugin && {
      name: textAt(plugin, 'name'),
      env: itemsAt(plugin, 'env').map((entry) => ({ name: textAt(entry, 'name'), value: textAt(entry, 'value') })),
      parameters: itemsAt(plugin, 'parameters').map(readParameter),
    },
  };
}

export function readParameter(node: Node): Parameter {
  const entry = asMap(node, 'a parameter');
  const name = scalarAt(entry, 'name');
  if (!name) throw new KustardError('a parameter needs a name', entry);
  return { name, string: scalarAt(entry, 'string'), array: textsAt(entry, 'array'), map: pairsAt(entry, 'map') };
}

function kustomizeOptions(section: MapNode): KustomizeOptions {
  const names = Object.keys(KUSTOMIZE_OPTIONS) as OptionName[];
  const given = names.filter((name) => !isEmpty(field(section, name)));
  return Object.fromEntries(given.map((name) => [name, optionValue(section, name)]));
}

function optionValue(section: MapNode, name: OptionName): OptionValue {
  if (name === 'patches') return itemsAt(section, name);
  if (name === 'replicas') return new Map(itemsAt(section, name).map(replicaCount));
  const { type } = KUSTOMIZE_OPTIONS[name];
  if (type === 'map') return new Map(pairsAt(section, name));
  return { text: scalarAt, switch: switchAt, array: textsAt }[type](section, name);
}

function replicaCount(entry: Node): [string, Scalar] {
  const count = field(entry, 'count');
  return [textAt(entry, 'name'), stringNode(count ? textOf(count) : '0', count ?? entry)];
}

/** The type that a source's sections give it, if they give one. */
export function explicitType(source: ApplicationSource): SourceType | undefined {
  const [type, second] = SOURCE_TYPES.filter((section) => source[section]);
  if (!second) return type;
  const hint = second === 'plugin' && type === 'kustomize' ? 'Give the options as plugin parameters.' : 'Keep one.';
  const reason = `the source has both ${type} and ${second}, which Argo CD refuses`;
  throw new KustardError(reason, field(source.node, type as SourceType), hint);
}

/** What Argo CD makes of a folder when no section and no plugin claims it. */
export function detectedType(files: FileTree, path: string): Exclude<SourceType, 'plugin'> {
  const folder = files.find(path);
  if (folder.kind !== 'folder') return 'directory';
  if (kustomizationName(files, folder.path)) return 'kustomize';
  return files.list(folder.path).some((name) => name.endsWith('Chart.yaml')) ? 'helm' : 'directory';
}
