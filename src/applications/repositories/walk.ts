import { posix } from 'node:path';
import type { FileTree } from '../../engine/interfaces/files.js';

export interface Entry {
  readonly path: string;
  /** What is there, or at the end of a symlink. */
  readonly kind: 'file' | 'folder';
  readonly isLink: boolean;
}

/** What lies below a real folder, sorted, each folder before its contents. Like git, it goes through no symlink. */
export function* walk(files: FileTree, folder: string, enters: (path: string) => boolean): Generator<Entry> {
  for (const name of files.list(folder).toSorted()) {
    if (name === '.git') continue;
    const path = posix.join(folder, name);
    const found = files.find(path);
    if (!('path' in found)) continue;
    const isLink = found.path !== path;
    yield { path, kind: found.kind, isLink };
    if (found.kind === 'folder' && !isLink && enters(path)) yield* walk(files, path, enters);
  }
}
