import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import { overLimit } from '../../settings/limits.js';
import type { TarHeader } from './header.js';
import type { ContentStore, Stored } from './store.js';
import type { Sink } from './tar.js';

type Folder = { readonly kind: 'folder'; readonly names: string[] };
export type Item =
  | Folder
  | { readonly kind: 'file'; readonly size: number; readonly executable: boolean; readonly content: Stored }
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

/** An archive's entries by path. It refuses those that no checkout could have. */
export class ArchiveIndex {
  /** Every folder comes before what it holds. */
  readonly items = new Map<string, Item>([['.', { kind: 'folder', names: [] }]]);
  private entries = 0;

  constructor(
    private readonly store: ContentStore,
    private readonly mostEntries: number,
  ) {}

  add({ type, path: written, target, size, executable }: TarHeader): Sink | undefined {
    this.count();
    const path = entryPath(written);
    if (GIT_DATA.test(path)) return undefined;
    switch (TYPES[type]) {
      case 'file': {
        const content = this.store.add(size);
        this.put(path, { kind: 'file', size, executable, content });
        return content.sink;
      }
      case 'folder':
        this.put(path, { kind: 'folder', names: [] });
        return undefined;
      case 'symlink':
        this.put(path, { kind: 'link', target });
        return undefined;
      case 'hard link': {
        const original = this.items.get(entryPath(target));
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
    const earlier = this.items.get(path);
    if (earlier?.kind === 'folder' && item.kind === 'folder') return;
    if (earlier) throw badEntry(path, 'occurs twice');
    const parent = posix.dirname(path);
    if (!this.items.has(parent)) {
      this.count();
      this.put(parent, { kind: 'folder', names: [] });
    }
    const folder = this.items.get(parent);
    if (folder?.kind !== 'folder') throw badEntry(path, 'lies below a file or a symlink');
    folder.names.push(posix.basename(path));
    this.items.set(path, item);
  }
}

function badEntry(path: string, what: string): KustardError {
  return new KustardError(`the archive's entry ${JSON.stringify(path.slice(0, 200))} ${what}`);
}

function entryPath(written: string): string {
  if (written.length > LONGEST_PATH) throw badEntry(written, 'has too long a name');
  const path = tidyPath(written);
  if (/^\/|^\.\.(\/|$)/.test(path)) throw badEntry(written, 'is outside the repository');
  return path;
}
