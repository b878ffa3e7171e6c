import { linkSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { FileTree } from '../build/files.js';
import { overLimit } from '../settings/limits.js';
import type { Limits } from '../settings/table.js';
import { KustardError } from '../yaml/error.js';
import type { TarHeader } from './archive-header.js';
import { ContentStore, type Stored } from './archive-store.js';
import { type Sink, walkTar } from './archive-tar.js';
import { linkFollower, staysInside } from './links.js';
import { systemReason } from './system-errors.js';

export interface ArchiveOptions {
  readonly limits: Pick<Limits, 'max-unpacked-size' | 'max-entries'>;
  /** A folder that is made if it is needed, and that the caller removes afterwards. */
  readonly scratch: string;
  /** How many bytes of content stay in memory. */
  readonly memory?: number | undefined;
}

export interface ArchiveTree extends FileTree {
  close(): void;
}

type Folder = { readonly kind: 'folder'; readonly names: string[] };
type Item =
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
const MEMORY = 64 * 1024 * 1024;
/** Linux's own limit, so no checkout has a longer one. */
const LONGEST_PATH = 4096;
const GIT_DATA = /(^|\/)\.git(\/|$)/;
const UNTIDY = /(^|\/)\.{0,2}(\/|$)/;

/** Reads a gzipped tar of a repository as it arrives. `.git` is left out. */
export async function readArchive(packed: AsyncIterable<Uint8Array>, options: ArchiveOptions): Promise<ArchiveTree> {
  const scratch = (): string => {
    mkdirSync(options.scratch, { recursive: true });
    return options.scratch;
  };
  const store = new ContentStore(options.memory ?? MEMORY, scratch);
  const index = new ArchiveIndex(store, options.limits['max-entries']);
  const largest = options.limits['max-unpacked-size'];
  try {
    await walkTar(packed, {
      expect(total) {
        if (total > largest) throw overLimit('the archive unpacks to too much', 'max-unpacked-size', largest);
      },
      entry: (entry) => index.add(entry),
    });
  } catch (error) {
    store.close();
    throw error;
  }
  return { ...treeOf(index.items, scratch), close: () => store.close() };
}

class ArchiveIndex {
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
  const path = UNTIDY.test(written) ? posix.normalize(written).replace(/(?<=.)\/$/, '') : written;
  if (/^\/|^\.\.(\/|$)/.test(path)) throw badEntry(written, 'is outside the repository');
  return path;
}

function treeOf(items: ReadonlyMap<string, Item>, scratch: () => string): FileTree {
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
