import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import type { AppSettings } from '../../settings/table.js';
import { type MapNode, mapNode, type Node, type Scalar } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import type { Folder } from '../load/folder.js';
import { type OpenFile, openFound } from '../load/read-file.js';
import { Fields, refuseUnknown } from './fields.js';
import { kustomizationName } from './locate.js';
import { readPastSlips } from './read-past-slips.js';
import { annotatedSettings } from './settings.js';

export const FIELDS = [
  ...(['apiVersion', 'kind', 'metadata', 'resources', 'bases', 'components'] as const),
  ...(['crds', 'openapi', 'configurations', 'buildMetadata', 'sortOptions'] as const),
  ...(['configMapGenerator', 'secretGenerator', 'generatorOptions', 'generators'] as const),
  ...(['helmCharts', 'helmGlobals', 'helmChartInflationGenerator'] as const),
  ...(['namespace', 'namePrefix', 'nameSuffix', 'labels', 'commonLabels', 'commonAnnotations'] as const),
  ...(['patches', 'patchesStrategicMerge', 'patchesJson6902', 'images', 'imageTags', 'replicas'] as const),
  ...(['replacements', 'vars', 'transformers', 'validators'] as const),
];

export type KustomizationFields = Fields<(typeof FIELDS)[number]>;

export const METADATA_FIELDS = ['name', 'namespace', 'labels', 'annotations'] as const;

const SUCCESSORS = [
  ['bases', 'resources'],
  ['commonLabels', 'labels'],
  ['imageTags', 'images'],
  ['patchesJson6902', 'patches'],
  ['patchesStrategicMerge', 'patches'],
  ['vars', 'replacements'],
  ['helmChartInflationGenerator', 'helmCharts'],
] as const;

const API_VERSIONS: ReadonlyMap<string, string> = new Map([
  ['Kustomization', 'kustomize.config.k8s.io/v1beta1'],
  ['Component', 'kustomize.config.k8s.io/v1alpha1'],
]);

export interface Kustomization {
  readonly fileName: string;
  readonly isComponent: boolean;
  readonly fields: KustomizationFields;
  readonly annotations: ReadonlyMap<string, Scalar>;
  readonly settings: Partial<AppSettings>;
  /** What kustomize passes over in this file without a word. */
  readonly skipped: readonly KustardError[];
}

export function kustomizationFields(node: Node): KustomizationFields {
  return new Fields(node, FIELDS, 'a kustomization', refuseUnknown);
}

/** Reads and checks a folder's kustomization. `entry` is what asked for it. */
export function loadKustomization(
  build: BuildContext,
  folder: Folder,
  entry: Place,
  edit?: (kustomization: MapNode) => MapNode,
): Kustomization {
  const fileName = kustomizationName(folder.files, folder.path, entry);
  const found = fileName === undefined ? undefined : folder.resolve(fileName, entry);
  if (fileName === undefined || found?.kind !== 'file') {
    const near = folder.files.list(folder.path).find((name) => didYouMean(name, ['kustomization.yaml']));
    const hint = near && `Should ${near} be named kustomization.yaml?`;
    throw new KustardError(`${folder.files.show(folder.path)} has no kustomization.yaml`, entry, hint);
  }
  const { root, skipped } = readRoot(build, openFound(build, folder, found, entry));
  const written = kustomizationFields(root);
  const fields = edit ? kustomizationFields(edit(written.node)) : written;
  const kind = checkType(fields);
  if (isEmpty(fields))
    throw new KustardError('the kustomization is empty', root, 'Write resources: [] if it is meant to be.');
  for (const [field, successor] of SUCCESSORS) {
    if (!written.get(field)) continue;
    const message = `${field} is deprecated in kustomize; ${successor} replaces it`;
    build.warn({ code: 'deprecated', message, place: written.place(field) }, field);
  }
  const annotations = new Map(fields.child('metadata', METADATA_FIELDS).pairs('annotations'));
  const settings = annotatedSettings([...annotations]);
  return { fileName, isComponent: kind === 'Component', fields, annotations, settings, skipped };
}

function readRoot(build: BuildContext, file: OpenFile): { root: Node; skipped: KustardError[] } {
  const { documents, slips: skipped } = readPastSlips(build, file);
  const [root, second] = documents;
  if (second)
    skipped.push(new KustardError('a kustomization is one document, and kustomize ignores this second one', second));
  return { root: root ?? mapNode([], { source: { name: file.name, text: '' }, offset: 0 }), skipped };
}

function checkType(fields: KustomizationFields): string {
  const kind = fields.text('kind') || 'Kustomization';
  const apiVersion = API_VERSIONS.get(kind);
  if (!apiVersion) {
    throw new KustardError(
      'kind must be Kustomization or Component',
      fields.place('kind'),
      didYouMean(kind, API_VERSIONS.keys()),
    );
  }
  if ((fields.text('apiVersion') || apiVersion) !== apiVersion) {
    throw new KustardError(`the apiVersion of a ${kind} must be ${apiVersion}`, fields.place('apiVersion'));
  }
  return kind;
}

function isEmpty(fields: KustomizationFields): boolean {
  return FIELDS.every((name) => {
    const value = name === 'apiVersion' || name === 'kind' ? undefined : fields.get(name);
    return !value || (value.kind === 'scalar' && value.text === '');
  });
}
