import type { FileTree, Found } from '../../engine/interfaces/files.js';
import { tidyPath } from '../../engine/interfaces/paths.js';

/**
 * All that a build asked of its files, with the answers. A build is a function of those answers, so another tree that
 * gives the same ones gives the same result.
 */
export class Inputs {
  /** The tree to build with. */
  readonly tree: FileTree;
  /** Each path that was looked for, and what was there. A real path that differs shows a symlink. */
  readonly lookups = new Map<string, Found>();
  readonly listings = new Map<string, readonly string[]>();
  readonly #read = new Set<string>();
  #ranProgram = false;

  constructor(private readonly original: FileTree) {
    this.tree = {
      find: (path) => {
        const found = original.find(path);
        this.lookups.set(tidyPath(path), found);
        return found;
      },
      read: (path) => {
        this.#read.add(path);
        return original.read(path);
      },
      list: (path) => {
        const names = original.list(path);
        this.listings.set(path, withoutGit(names));
        return names;
      },
      show: (path) => original.show(path),
      onDisk: () => {
        this.#ranProgram = true;
        return original.onDisk();
      },
    };
  }

  /** A program was given the real folder, and may have read any file. */
  get ranProgram(): boolean {
    return this.#ranProgram;
  }

  /** The real paths of the files that were read, sorted. */
  files(): string[] {
    return [...this.#read].sort();
  }

  /**
   * Whether the build could give another result in `other`. `changed` has the files whose contents differ between the
   * two trees, and spares reading them again.
   */
  differIn(other: FileTree, changed?: ReadonlySet<string>): boolean {
    if (this.#ranProgram) return changed?.size !== 0;
    if (changed && [...this.#read].some((path) => changed.has(path))) return true;
    for (const [path, found] of this.lookups) if (!sameEntry(found, other.find(path))) return true;
    for (const [path, names] of this.listings) {
      if (other.find(path).kind !== 'folder' || withoutGit(other.list(path)).join('/') !== names.join('/')) return true;
    }
    const differs = (path: string): boolean =>
      other.find(path).kind !== 'file' || Buffer.compare(this.original.read(path), other.read(path)) !== 0;
    return !changed && [...this.#read].some(differs);
  }
}

/** A working tree has it, and the copy of a revision does not. */
function withoutGit(names: readonly string[]): string[] {
  return names.filter((name) => name !== '.git').sort();
}

function sameEntry(one: Found, other: Found): boolean {
  return one.kind === other.kind && ('path' in one && one.path) === ('path' in other && other.path);
}
