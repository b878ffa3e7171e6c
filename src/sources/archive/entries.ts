import { tidyPath } from '../../engine/interfaces/paths.js';
import { overLimit } from '../../settings/limits.js';
import { badEntry, Folder, type Item } from './folder.js';
import type { TarHeader } from './header.js';
import type { ContentStore } from './store.js';
import type { Sink } from './tar.js';

const TYPES = new Map<string, 'file' | 'hard link' | 'symlink' | 'folder' | 'sparse'>([
  ['0', 'file'],
  ['1', 'hard link'],
  ['2', 'symlink'],
  ['5', 'folder'],
  ['7', 'file'],
  ['S', 'sparse'],
]);
/** Linux's own limit, so no checkout has a longer one. */
const LONGEST_PATH = 4096;
const GIT_DATA = /(^|\/)\.git(\/|$)/;
/** Nearly every path has no empty name and none that starts with a dot, and then needs no further look. */
const UNUSUAL = /(?:^|\/)(?:[./]|$)/;

/** An archive's entries, folder by folder. It refuses those that no checkout could have. */
export class ArchiveIndex {
  readonly root = new Folder('.');
  private readonly folders = new Map([['.', this.root]]);
  /** The plain files that came last, all from one folder. */
  private run:
    | { readonly folder: Folder; readonly names: string[]; readonly sizes: number[]; readonly offset: number }
    | undefined;
  private entries = 0;

  constructor(
    private readonly store: ContentStore,
    private readonly mostEntries: number,
  ) {}

  at(path: string): Item | undefined {
    this.endRun();
    const slash = path.lastIndexOf('/');
    return path === '.' ? this.root : this.folders.get(parentOf(path, slash))?.items.get(path.slice(slash + 1));
  }

  add({ type, path: written, target, size, executable }: TarHeader): Sink | undefined {
    this.count();
    const path = entryPath(written);
    if (path === undefined) return undefined;
    switch (TYPES.get(type)) {
      case 'file':
        if (executable) this.put(path, { kind: 'file', size, executable, offset: this.store.size });
        else this.extendRun(path, size);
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

  /** Call it after the last entry. */
  endRun(): void {
    this.run?.folder.addRun({ names: this.run.names.join('/'), sizes: this.run.sizes, offset: this.run.offset });
    this.run = undefined;
  }

  private count(): void {
    if (++this.entries > this.mostEntries) {
      throw overLimit('the archive has too many entries', 'max-entries', this.mostEntries);
    }
  }

  private extendRun(path: string, size: number): void {
    const slash = path.lastIndexOf('/');
    if (this.run?.folder.path !== parentOf(path, slash)) {
      this.endRun();
      const folder = this.folderOf(path);
      this.run = { folder, names: [], sizes: [], offset: this.store.size };
    }
    this.run.names.push(path.slice(slash + 1));
    this.run.sizes.push(size);
  }

  private put(path: string, item: Item): void {
    this.endRun();
    this.folderOf(path).add(path.slice(path.lastIndexOf('/') + 1), item);
  }

  private putFolder(path: string): Folder {
    const folder = new Folder(path);
    this.put(path, folder);
    this.folders.set(path, folder);
    return folder;
  }

  /** The folder that holds an entry. An archive need not list it. */
  private folderOf(path: string): Folder {
    if (path === '.') throw badEntry(path, 'occurs twice');
    const parent = parentOf(path, path.lastIndexOf('/'));
    const folder = this.folders.get(parent);
    if (folder) return folder;
    if (this.at(parent)) throw badEntry(path, 'lies below a file or a symlink');
    this.count();
    return this.putFolder(parent);
  }
}

function parentOf(path: string, lastSlash: number): string {
  return lastSlash < 0 ? '.' : path.slice(0, lastSlash);
}

/** The path in the tree, or nothing for git's own data. */
function entryPath(written: string): string | undefined {
  if (written.length > LONGEST_PATH) throw badEntry(written, 'has too long a name');
  if (!UNUSUAL.test(written)) return written;
  const path = tidyPath(written);
  if (/^\/|^\.\.(\/|$)/.test(path)) throw badEntry(written, 'is outside the repository');
  return GIT_DATA.test(path) ? undefined : path;
}
