import { KustardError } from '../../diagnostics/error.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import { overLimit } from '../../settings/limits.js';
import type { TarHeader } from './header.js';
import type { ContentStore } from './store.js';
import type { Sink } from './tar.js';

export interface Folder {
  readonly kind: 'folder';
  readonly items: Map<string, Item>;
}

export type Item =
  | Folder
  | { readonly kind: 'file'; readonly size: number; readonly executable: boolean; readonly offset: number }
  | { readonly kind: 'link'; readonly target: string };

const TYPES: Readonly<Record<string, 'file' | 'hard link' | 'symlink' | 'folder' | 'sparse'>> = {
  0: 'file',
  1: 'hard link',
  2: 'symlink',
  5: 'folder',
  7: 'file',
  S: 'sparse',
};
/** Linux's own limit, so no checkout has a longer one. */
const LONGEST_PATH = 4096;
const GIT_DATA = /(^|\/)\.git(\/|$)/;
/** Nearly every path has no empty name and none that starts with a dot, and then needs no further look. */
const UNUSUAL = /(?:^|\/)(?:[./]|$)/;

/** An archive's entries, folder by folder. It refuses those that no checkout could have. */
export class ArchiveIndex {
  readonly root: Folder = { kind: 'folder', items: new Map() };
  private readonly folders = new Map([['.', this.root]]);
  /** Entries come folder by folder, so the next is most often in the same one as the last. */
  private last = { path: '.', folder: this.root };
  private entries = 0;

  constructor(
    private readonly store: ContentStore,
    private readonly mostEntries: number,
  ) {}

  at(path: string): Item | undefined {
    const slash = path.lastIndexOf('/');
    return this.folders.get(path) ?? this.folders.get(parentOf(path, slash))?.items.get(path.slice(slash + 1));
  }

  add({ type, path: written, target, size, executable }: TarHeader): Sink | undefined {
    this.count();
    const path = entryPath(written);
    if (path === undefined) return undefined;
    switch (TYPES[type]) {
      case 'file':
        this.put(path, { kind: 'file', size, executable, offset: this.store.size });
        return this.store.append;
      case 'folder':
        if (!this.folders.has(path)) this.putFolder(path);
        return undefined;
      case 'symlink':
        this.put(path, { kind: 'link', target });
        return undefined;
      case 'hard link': {
        const original = this.at(entryPath(target) ?? '.');
        if (original?.kind !== 'file') throw badEntry(path, 'is a hard link to no earlier file');
        this.put(path, original);
        return undefined;
      }
      case 'sparse':
        throw badEntry(path, 'is a sparse file');
      default:
        // Pipes and devices count as absent, as they do on disk.
        return undefined;
    }
  }

  private count(): void {
    if (++this.entries > this.mostEntries) {
      throw overLimit('the archive has too many entries', 'max-entries', this.mostEntries);
    }
  }

  private put(path: string, item: Item): void {
    const slash = path.lastIndexOf('/');
    const parent = parentOf(path, slash);
    if (parent !== this.last.path) this.last = { path: parent, folder: this.folderFor(path, parent) };
    const { items } = this.last.folder;
    const before = items.size;
    if (path === '.' || items.set(path.slice(slash + 1), item).size === before) throw badEntry(path, 'occurs twice');
  }

  private putFolder(path: string): Folder {
    const folder: Folder = { kind: 'folder', items: new Map() };
    this.put(path, folder);
    this.folders.set(path, folder);
    return folder;
  }

  private folderFor(path: string, parent: string): Folder {
    const found = this.at(parent);
    if (found?.kind === 'folder') return found;
    if (found) throw badEntry(path, 'lies below a file or a symlink');
    this.count();
    return this.putFolder(parent);
  }
}

function parentOf(path: string, lastSlash: number): string {
  return lastSlash < 0 ? '.' : path.slice(0, lastSlash);
}

function badEntry(path: string, what: string): KustardError {
  return new KustardError(`the archive's entry ${JSON.stringify(path.slice(0, 200))} ${what}`);
}

/** The path in the tree, or nothing for git's own data. */
function entryPath(written: string): string | undefined {
  if (written.length > LONGEST_PATH) throw badEntry(written, 'has too long a name');
  if (!UNUSUAL.test(written)) return written;
  const path = tidyPath(written);
  if (/^\/|^\.\.(\/|$)/.test(path)) throw badEntry(written, 'is outside the repository');
  return GIT_DATA.test(path) ? undefined : path;
}
