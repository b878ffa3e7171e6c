import { isCrd } from '../../check/custom/crds.js';
import { KustardError } from '../../diagnostics/error.js';
import { listedIn } from '../../engine/load/objects.js';
import type { Limits } from '../../settings/table.js';
import { readDocuments } from '../../yaml/read.js';
import { itemsOf, type Node } from '../../yaml/tree.js';
import { localTarget } from '../session/target.js';

/** The CustomResourceDefinitions in the files and folders of `--crds`, also those in a list as kubectl prints it. */
export async function readCrds(paths: readonly string[], limits: Limits): Promise<Node[]> {
  if (paths.length === 0) return [];
  const { readText } = await import('../../applications/read-yaml.js');
  const { walk } = await import('../../applications/repositories/walk.js');
  return paths.flatMap((given) => {
    const { files, path } = localTarget(given);
    const found = files.find(path);
    if (!('path' in found)) throw new KustardError(`--crds ${given} does not exist`);
    const below = found.kind === 'folder' && [...walk(files, found.path, () => true)];
    const names = below
      ? below.filter((entry) => entry.kind === 'file' && /\.(ya?ml|json)$/i.test(entry.path))
      : [found];
    const crds = names
      .map((entry) => readText(files, entry.path, limits))
      .filter(({ text }) => text.includes('CustomResourceDefinition'))
      .flatMap((source) => readDocuments(source))
      .flatMap((document) => [document, ...itemsOf(listedIn(document))])
      .filter(isCrd);
    if (crds.length === 0) throw new KustardError(`--crds ${given} holds no CustomResourceDefinition`);
    return crds;
  });
}
