/** `.argocd-source.yaml` and `.argocd-source-<app>.yaml`, which Argo CD merges into an Application's source. */
import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { findName, keyFor } from '../../engine/kustomization/field-names.js';
import { decodeText } from '../../yaml/decode.js';
import { isNull, type MapNode, type Node } from '../../yaml/tree.js';
import { type ApplicationSource, SOURCE_TYPES, typedSource } from './source.js';
import { asMap } from './values.js';
import { readAsArgoCd } from './yaml.js';

const LARGEST_FILE = 1024 * 1024;
/** Their keys are the user's. Those of all other maps are fields, which Argo CD reads in any case. */
const DATA_MAPS = ['commonLabels', 'commonAnnotations', 'map', 'valuesObject'];

/** The override files of an app's folder, in the order in which they apply. */
export function readOverrideFiles(files: FileTree, folder: string, appName: string): MapNode[] {
  const names = ['.argocd-source.yaml', ...(appName ? [`.argocd-source-${appName}.yaml`] : [])];
  return names.flatMap((fileName) => {
    const path = posix.join(folder, fileName);
    const [found, name] = [files.find(path), files.show(path)];
    if (found.kind === 'outside') throw new KustardError(`${name} is a symlink that leaves the repository`);
    if (found.kind !== 'file') return [];
    if (found.size > LARGEST_FILE) throw new KustardError(`${name} is too large for an override file`);
    const source = { name, text: decodeText(files.read(found.path), name) };
    const [document] = readAsArgoCd(source);
    if (document) return asMap(document, 'an override file');
    throw new KustardError('Argo CD refuses an empty override file', { source, offset: 0 }, 'Remove it, or write {}.');
  });
}

/** The source with its override files merged in. They cannot change where it is. */
export function withOverrides(source: ApplicationSource, overrides: readonly MapNode[]): ApplicationSource {
  let { node } = source;
  for (const override of overrides) {
    const sections = override.keys.filter((key) => findName(SOURCE_TYPES, key));
    node = merged(
      node,
      override.withEntries(
        sections,
        sections.map((key) => override.get(key) as Node),
      ),
    ) as MapNode;
  }
  return node === source.node ? source : typedSource(node);
}

/**
 * A JSON merge patch, whose result Argo CD decodes into the old value. So null removes nothing, and although a list
 * replaces the old one, each item keeps the fields that only the old item at its position had.
 */
function merged(old: Node | undefined, patch: Node, isData = false): Node {
  if (patch.kind === 'list') {
    return patch.map((item, index) => merged(old?.kind === 'list' ? old.items[index] : undefined, item));
  }
  if (patch.kind !== 'map') return patch;
  let map = old?.kind === 'map' ? old : patch.withEntries([], []);
  for (const [key, value] of patch.entries()) {
    const oldKey = isData ? key : keyFor(map, key);
    if (!isNull(value)) map = map.set(oldKey, merged(map.get(oldKey), value, !!findName(DATA_MAPS, key)));
  }
  return map;
}
