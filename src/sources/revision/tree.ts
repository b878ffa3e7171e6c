import { cpSync, lstatSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { systemReason } from '../system/errors.js';
import { type Entry, linkFollower } from '../trees/links.js';
import { linkTarget, systemPath } from '../trees/names.js';
import type { RevisionContents } from './contents.js';

const FOLDER: Entry = { kind: 'folder' };

/** The repository as it was. No path or symlink can leave it. */
export function revisionTree(contents: RevisionContents): FileTree {
  const past = new Past(contents);
  return {
    find: linkFollower((path) => past.entryAt(path)),
    read: (path) => past.read(path),
    list: (path) => past.list(path),
    show: (path) => path,
    onDisk: async () => past.copyOut(''),
  };
}

/** A person's whole disk, with the repository as it was. Each file has the path and the name that it has in `disk`. */
export function diskAtRevision(disk: FileTree, contents: RevisionContents): FileTree {
  const past = new Past(contents);
  const top = contents.root.slice(1);
  const prefix = top && `${top}/`;
  const either =
    <T>(inside: (path: string) => T, outside: (path: string) => T) =>
    (path: string): T => {
      if (path === top) return inside('.');
      return path.startsWith(prefix) ? inside(path.slice(prefix.length)) : outside(path);
    };
  const onDiskAt = (path: string): Entry | undefined => {
    const found = disk.find(path);
    if (found.kind !== 'file' && found.kind !== 'folder') return undefined;
    return found.path === path ? found : { kind: 'link', target: `/${found.path}` };
  };
  return {
    find: linkFollower(
      either((path) => past.entryAt(path), onDiskAt),
      true,
    ),
    read: either((path) => (past.isAsItWas(path) ? disk.read(prefix + path) : past.read(path)), disk.read),
    list: either((path) => past.list(path), disk.list),
    show: disk.show,
    onDisk: async () => past.copyOut(top),
  };
}

class Past {
  #copied: string | undefined;

  constructor(private readonly contents: RevisionContents) {}

  entryAt(path: string): Entry | undefined {
    if (this.contents.folders.has(path)) return FOLDER;
    if (!this.contents.files.has(path)) return undefined;
    return this.#using(path, (file): Entry => {
      const stats = lstatSync(systemPath(file));
      return stats.isSymbolicLink() ? { kind: 'link', target: linkTarget(file) } : { kind: 'file', size: stats.size };
    });
  }

  isAsItWas(path: string): boolean {
    return this.contents.files.has(path) && !this.contents.changed.has(path);
  }

  read(path: string): Uint8Array {
    if (!this.contents.files.has(path)) throw new KustardError(`cannot read ${path}: it does not exist`);
    return this.#using(path, (file) => readFileSync(systemPath(file)));
  }

  list(path: string): string[] {
    return this.contents.folders.get(path)?.toSorted() ?? [];
  }

  /** A new folder that holds all of the revision at `at`. Only a program needs that. */
  copyOut(at: string): string {
    if (this.#copied) return this.#copied;
    const target = mkdtempSync(join(this.contents.scratch, 'tree-'));
    for (const path of this.contents.folders.keys()) mkdirSync(join(target, at, path), { recursive: true });
    for (const path of this.contents.files)
      this.#using(path, (file) => cpSync(file, join(target, at, path), { verbatimSymlinks: true }));
    this.#copied = target;
    return target;
  }

  #using<T>(path: string, use: (file: string) => T): T {
    const { changed, copies, root } = this.contents;
    try {
      return use(`${changed.has(path) ? copies : root}/${path}`);
    } catch (error) {
      throw new KustardError(`cannot read ${path}: ${systemReason(error)}`);
    }
  }
}
