import { linkSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { systemReason } from '../system/errors.js';
import { linkFollower, staysInside } from '../trees/links.js';
import { systemPath } from '../trees/names.js';
import type { ArchiveIndex } from './entries.js';
import type { Item } from './folder.js';
import type { ContentStore } from './store.js';

/** The entries as one build's files. They reach the folder `scratch` only when a program needs them on disk. */
export function treeOf(index: ArchiveIndex, store: ContentStore, scratch: string): FileTree {
  const find = linkFollower((path) => index.at(path));
  let unpacked: string | undefined;

  function unpack(): string {
    mkdirSync(scratch, { recursive: true });
    const root = mkdtempSync(join(scratch, 'archive-'));
    const written = new Map<Item, string | Buffer>();
    const folders = [index.root];
    for (const { path: folder, items } of folders) {
      for (const [name, item] of items) {
        const path = posix.join(folder, name);
        const file = systemPath(join(root, path));
        const original = written.get(item);
        if (original) {
          linkSync(original, file);
        } else if (item.kind === 'file') {
          writeFileSync(file, store.read(item.offset, item.size), { mode: item.executable ? 0o755 : 0o644 });
          written.set(item, file);
        } else if (item.kind === 'folder') {
          mkdirSync(file);
          folders.push(item);
        } else if (staysInside(find(path))) {
          symlinkSync(systemPath(item.target), file);
        }
      }
    }
    return root;
  }

  return {
    find,
    read(path) {
      const item = index.at(path);
      if (item?.kind !== 'file') throw new KustardError(`cannot read ${path}: it does not exist`);
      try {
        return store.read(item.offset, item.size);
      } catch (error) {
        throw new KustardError(`cannot keep ${path} in the temporary folder: ${systemReason(error)}`);
      }
    },
    list(path) {
      const item = index.at(path);
      return item?.kind === 'folder' ? [...item.items.keys()].sort() : [];
    },
    show: (path) => path,
    async onDisk() {
      try {
        unpacked ??= unpack();
        return unpacked;
      } catch (error) {
        if (error instanceof KustardError) throw error;
        throw new KustardError(`cannot unpack the repository in the temporary folder: ${systemReason(error)}`);
      }
    },
  };
}
