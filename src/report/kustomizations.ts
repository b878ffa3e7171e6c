import { posix } from 'node:path';
import { unlessRefused } from '../diagnostics/error.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { kustomizationFiles, readKustomizationFile } from '../engine/kustomization/locate.js';
import { textOf } from '../yaml/tree.js';

const SKIPPED = new Set(['.git', 'node_modules']);

export function hasKustomization(files: FileTree, folder: string): boolean {
  return kustomizationFiles(files, folder).length > 0;
}

/** A Component only works inside another kustomization. A file that does not parse is for the build to report. */
function isComponent(files: FileTree, folder: string): boolean {
  return textOf(unlessRefused(() => readKustomizationFile(files, folder))?.get('kind')) === 'Component';
}

/** The folders at and below `top` that can be built on their own, relative to it. Symlinks are not followed. */
export function findKustomizations(files: FileTree, top: string): string[] {
  const start = files.find(top);
  if (start.kind !== 'folder') return [];
  const search = (folder: string): string[] => {
    const below = files.list(folder).flatMap((name) => {
      const path = posix.join(folder, name);
      const found = SKIPPED.has(name) ? undefined : files.find(path);
      return found?.kind === 'folder' && found.path === path ? search(path) : [];
    });
    return hasKustomization(files, folder) && !isComponent(files, folder) ? [folder, ...below] : below;
  };
  return search(start.path).map((folder) => posix.relative(`/${start.path}`, `/${folder}`) || '.');
}
