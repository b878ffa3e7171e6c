import { remembered } from '../collections/groups.js';
import { unlessRefused } from '../diagnostics/error.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { field } from '../engine/kustomization/field-names.js';
import { KUSTOMIZATION_NAMES, kustomizationFiles, readKustomizationFile } from '../engine/kustomization/locate.js';
import { decodeText } from '../yaml/decode.js';
import { type MapNode, textOf } from '../yaml/tree.js';

const SKIPPED = new Set(['.git', 'node_modules']);
const glances = new WeakMap<FileTree, Map<string, MapNode | null>>();

export function hasKustomization(files: FileTree, folder: string): boolean {
  return kustomizationFiles(files, folder).length > 0;
}

/** A folder's kustomization, read once for each tree. One that does not parse is for the build to report. */
export function glanceAt(files: FileTree, folder: string): MapNode | undefined {
  const known = remembered(glances, files, () => new Map());
  return (
    remembered(known, folder, () => unlessRefused(() => readKustomizationFile(files, folder)) ?? null) ?? undefined
  );
}

/** Whether a folder can be built on its own. A Component only works inside another kustomization. */
export function isApp(files: FileTree, folder: string): boolean {
  const [file] = kustomizationFiles(files, folder);
  if (!file) return false;
  // Few kustomizations have the word, and the rest need not be parsed.
  const hasWord = unlessRefused(() => /\bcomponent\b/i.test(decodeText(files.read(file.path), file.path)));
  return !hasWord || textOf(field(glanceAt(files, folder), 'kind')).toLowerCase() !== 'component';
}

/** The folders at and below `top` that can be built on their own, relative to it. Symlinks are not followed. */
export function findKustomizations(files: FileTree, top: string): string[] {
  const start = files.find(top);
  if (start.kind !== 'folder') return [];
  const search = (folder: string): string[] => {
    const names = files.list(folder);
    const below = names.flatMap((name) => {
      const path = folder === '.' ? name : `${folder}/${name}`;
      const found = SKIPPED.has(name) ? undefined : files.find(path);
      return found?.kind === 'folder' && found.path === path ? search(path) : [];
    });
    return names.some((name) => KUSTOMIZATION_NAMES.includes(name)) && isApp(files, folder)
      ? [folder, ...below]
      : below;
  };
  return search(start.path).map((folder) => folder.slice(start.path === '.' ? 0 : start.path.length + 1) || '.');
}
