import { linkSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { systemReason } from '../system/errors.js';
import { linkFollower, staysInside } from '../trees/links.js';
import type { Item } from './entries.js';

/** The entries as files. They reach the disk only when a program needs them there. */
export function treeOf(items: ReadonlyMap<string, Item>, scratch: () => string): FileTree {
  const find = linkFollower((path) => items.get(path));
  let unpacked: string | undefined;

  function unpack(): string {
    const root = mkdtempSync(join(scratch(), 'archive-'));
    const written = new Map<Item, string>();
    for (const [path, item] of items) {
      const file = join(root, path);
      const original = written.get(item);
      if (original) {
        linkSync(original, file);
      } else if (item.kind === 'file') {
        writeFileSync(file, item.content.read(), { mode: item.executable ? 0o755 : 0o644 });
        written.set(item, file);
      } else if (item.kind === 'folder') {
        mkdirSync(file, { recursive: true });
      } else if (staysInside(find(path))) {
        symlinkSync(item.target, file);
      }
    }
    return root;
  }

  return {
    find,
    read(path) {
      const item = items.get(path);
      if (item?.kind !== 'file') throw new KustardError(`cannot read ${path}: it does not exist`);
      try {
        return item.content.read();
      } catch (error) {
        throw new KustardError(`cannot keep ${path} in the temporary folder: ${systemReason(error)}`);
      }
    },
    list(path) {
      const item = items.get(path);
      return item?.kind === 'folder' ? item.names.toSorted() : [];
    },
    show: (path) => path,
    async onDisk() {
      try {
        unpacked ??= unpack();
        return unpacked;
      } catch (error) {
        throw new KustardError(`cannot unpack the repository in the temporary folder: ${systemReason(error)}`);
      }
    },
  };
}
