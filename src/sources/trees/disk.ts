import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { errorCode, systemReason } from '../system/errors.js';
import { type Entry, linkFollower } from './links.js';
import { linkTarget, namesIn, systemPath } from './names.js';

const FOLDER: Entry = { kind: 'folder' };
const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG']);

/** A folder on disk that no path or symlink can leave. It remembers folders, so make a new one for each build. */
export function diskTree(root: string): FileTree {
  return treeAt(posix.resolve(root), false, (path) => path);
}

/** A person's whole disk. Its root is `/`, and messages show paths relative to `cwd`. */
export function wholeDisk(cwd: string): FileTree {
  const here = realFolder(cwd);
  return treeAt('/', true, (path) => posix.relative(here, posix.resolve('/', path)) || '.');
}

/** The path in `wholeDisk(cwd)` of a path that a person typed. */
export function wholeDiskPath(cwd: string, path: string): string {
  return posix.resolve(realFolder(cwd), path).slice(1) || '.';
}

function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return posix.resolve(folder);
  }
}

function treeAt(root: string, open: boolean, show: (path: string) => string): FileTree {
  const prefix = root === '/' ? root : `${root}/`;
  const unreadable = (path: string, error: unknown): KustardError =>
    new KustardError(`cannot read ${show(path)}: ${systemReason(error)}`);

  function entryAt(path: string): Entry | undefined {
    try {
      const stats = lstatSync(systemPath(prefix + path), { throwIfNoEntry: false });
      // Pipes and devices count as absent: reading one may never end.
      if (stats?.isFile()) return { kind: 'file', size: stats.size };
      if (stats?.isDirectory()) return FOLDER;
      return stats?.isSymbolicLink() ? { kind: 'link', target: linkTarget(prefix + path) } : undefined;
    } catch (error) {
      if (ABSENT.has(errorCode(error))) return undefined;
      throw unreadable(path, error);
    }
  }

  function reading<T>(read: (file: string) => T): (path: string) => T {
    return (path) => {
      if (!open && /^\/|(^|\/)\.\.(\/|$)/.test(path)) throw new KustardError(`${path} is outside the repository`);
      try {
        return read(prefix + path);
      } catch (error) {
        throw unreadable(path, error);
      }
    };
  }

  return {
    find: linkFollower(entryAt, open),
    read: reading((file) => readFileSync(systemPath(file))),
    list: reading((folder) => namesIn(folder).sort()),
    show,
    onDisk: async () => root,
  };
}
