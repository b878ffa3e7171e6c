import { mkdirSync } from 'node:fs';
import type { FileTree } from '../../engine/interfaces/files.js';
import { overLimit } from '../../settings/limits.js';
import type { Limits } from '../../settings/table.js';
import { ArchiveIndex } from './entries.js';
import { ContentStore } from './store.js';
import { walkTar } from './tar.js';
import { treeOf } from './tree.js';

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

const MEMORY = 64 * 1024 * 1024;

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
