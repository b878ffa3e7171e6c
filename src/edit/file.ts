import { join, posix } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { kustomizationFields } from '../engine/kustomization/load.js';
import { kustomizationName } from '../engine/kustomization/locate.js';
import { decodeText } from '../yaml/decode.js';
import type { MapNode } from '../yaml/tree.js';
import { replaceFiles } from './replace-files.js';
import { readForEdit, rewrite } from './text/rewrite.js';

/** The `yaml` package needs some hundred times a file's size in memory. */
const LARGEST_FILE = 4 * 1024 * 1024;

/** Changes the kustomization of a folder on disk. The file is replaced whole or not at all. */
export async function editKustomization(
  files: FileTree,
  folder: string,
  edit: (kustomization: MapNode) => MapNode,
): Promise<void> {
  const fileName = kustomizationName(files, folder);
  if (!fileName) {
    throw new KustardError('this folder has no kustomization.yaml', NOWHERE, "Run kustard edit in the app's folder.");
  }
  const found = files.find(posix.join(folder, fileName));
  if (found.kind !== 'file') throw new KustardError(`${fileName} is outside the repository`);
  if (found.size > LARGEST_FILE) throw new KustardError(`${fileName} is too large to edit`);
  const [bytes, name] = [files.read(found.path), files.show(found.path)];
  const source = { name, text: decodeText(bytes, name) };
  const before = kustomizationFields(readForEdit(source)).node;
  const text = rewrite(source, before, edit(before));
  if (text !== source.text) replaceFiles([[join(await files.onDisk(), found.path), encodeLike(bytes, text)]]);
}

/** A file keeps its byte order mark, and the encoding that the mark names. */
function encodeLike([first]: Uint8Array, text: string): Buffer {
  if (first !== 0xff && first !== 0xfe) return Buffer.from(first === 0xef ? `\ufeff${text}` : text);
  const littleEndian = Buffer.from(`\ufeff${text}`, 'utf16le');
  return first === 0xff ? littleEndian : littleEndian.swap16();
}
