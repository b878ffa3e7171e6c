import { readAsArgoCd } from '../argocd/source/yaml.js';
import type { Place, Source } from '../diagnostics/place.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { listedIn } from '../engine/load/objects.js';
import { overLimit } from '../settings/limits.js';
import type { Limits } from '../settings/table.js';
import { decodeText } from '../yaml/decode.js';
import { itemsOf, type MapNode, type Node } from '../yaml/tree.js';

export function readYaml(source: Source): Node[] {
  return [...readAsArgoCd(source)];
}

/** The objects among some documents, with each List's items in its place. */
export function unpacked(documents: readonly Node[]): MapNode[] {
  return documents
    .flatMap((document) => (listedIn(document) ? itemsOf(listedIn(document)) : document))
    .filter((document) => document.kind === 'map');
}

/** The bytes of a file that `find` gave. */
export function readBytes(files: FileTree, path: string, limits: Limits, place?: Place): Uint8Array {
  const found = files.find(path);
  if (found.kind === 'file' && found.size > limits['max-file-size']) {
    throw overLimit(`${files.show(path)} is too large`, 'max-file-size', limits['max-file-size'], place);
  }
  return files.read(found.kind === 'file' ? found.path : path);
}

export function readText(files: FileTree, path: string, limits: Limits, place?: Place): Source {
  const name = files.show(path);
  return { name, text: decodeText(readBytes(files, path, limits, place), name) };
}
