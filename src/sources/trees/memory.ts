import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { linkFollower } from './links.js';

/**
 * Files held in memory, by their paths from the root. Helm charts render from it. Exec functions need a real folder.
 */
export function memoryTree(files: Readonly<Record<string, string | Uint8Array>>): FileTree {
  const contents = new Map<string, Uint8Array>();
  const folders = new Map<string, Set<string>>([['.', new Set()]]);
  for (const [written, content] of Object.entries(files)) {
    const path = posix.normalize(written);
    if (/^\/|^\.\.?(\/|$)|\/$/.test(path))
      throw new KustardError(`${written} is not the path of a file below the root`);
    contents.set(path, typeof content === 'string' ? Buffer.from(content) : content);
    for (let child = path; child !== '.'; child = posix.dirname(child)) {
      const parent = posix.dirname(child);
      folders.set(parent, (folders.get(parent) ?? new Set<string>()).add(posix.basename(child)));
    }
  }
  for (const path of contents.keys()) {
    if (folders.has(path)) throw new KustardError(`${path} is both a file and a folder`);
  }

  return {
    find: linkFollower((path) => {
      const bytes = contents.get(path);
      if (bytes) return { kind: 'file', size: bytes.length };
      return folders.has(path) ? { kind: 'folder' } : undefined;
    }),
    read(path) {
      const bytes = contents.get(path);
      if (!bytes) throw new KustardError(`cannot read ${path}: it does not exist`);
      return bytes;
    },
    list: (path) => [...(folders.get(path) ?? [])].sort(),
    show: (path) => path,
    async onDisk() {
      throw new KustardError('a program cannot run on files that are only in memory');
    },
  };
}
