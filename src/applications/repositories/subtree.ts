import { posix } from 'node:path';
import type { FileTree, Found } from '../../engine/interfaces/files.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import { isWithin } from '../../engine/load/folder.js';

const OUTSIDE: Found = { kind: 'outside' };

/** A folder of a tree as a root of its own. `root` is a real path. */
export function subtree(files: FileTree, root: string): FileTree {
  if (root === '.') return files;
  const outer = (path: string): string => tidyPath(`${root}/${path}`);
  return {
    find(path) {
      if (path.startsWith('/') || !isWithin(outer(path), root)) return OUTSIDE;
      const found = files.find(outer(path));
      if (!('path' in found)) return found;
      return isWithin(found.path, root) ? { ...found, path: found.path.slice(root.length + 1) || '.' } : OUTSIDE;
    },
    read: (path) => files.read(outer(path)),
    list: (path) => files.list(outer(path)),
    show: (path) => files.show(outer(path)),
    onDisk: async () => posix.join(await files.onDisk(), root),
  };
}
