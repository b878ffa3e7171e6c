import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE, type Place } from '../../diagnostics/place.js';
import { decodeText } from '../../yaml/decode.js';
import { readDocuments } from '../../yaml/read.js';
import type { MapNode } from '../../yaml/tree.js';
import type { FileTree, Found } from '../interfaces/files.js';
import { tidyPath } from '../interfaces/paths.js';

export const KUSTOMIZATION_NAMES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The files in a folder that are named as a kustomization. Unlike a build, this does not mind two. */
export function kustomizationFiles(files: FileTree, folder: string): Extract<Found, { kind: 'file' }>[] {
  return KUSTOMIZATION_NAMES.map((name) => files.find(posix.join(folder, name))).filter(
    (entry) => entry.kind === 'file',
  );
}

/** The name of the kustomization file in a real folder, if it has one. */
export function kustomizationName(files: FileTree, folder: string, place: Place = NOWHERE): string | undefined {
  const names = KUSTOMIZATION_NAMES.filter((name) => {
    const { kind } = files.find(tidyPath(`${folder}/${name}`));
    return kind === 'file' || kind === 'outside';
  });
  if (names.length > 1)
    throw new KustardError(`${files.show(folder)} has both ${names.join(' and ')}`, place, 'Keep one.');
  return names[0];
}

const LARGEST_GLANCE = 8 * 1024 * 1024;

/** A quick look at a folder's kustomization, without building or checking it. */
export function readKustomizationFile(files: FileTree, path: string): MapNode | undefined {
  const folder = files.find(path);
  const name = folder.kind === 'folder' ? kustomizationName(files, folder.path) : undefined;
  const file = name === undefined ? undefined : files.find(posix.join(path, name));
  if (file?.kind !== 'file' || file.size > LARGEST_GLANCE) return undefined;
  const shown = files.show(file.path);
  const [document] = readDocuments(
    { name: shown, text: decodeText(files.read(file.path), shown) },
    { onSkipped: () => {} },
  );
  return document?.kind === 'map' ? document : undefined;
}
