import type { FileTree } from '../../engine/interfaces/files.js';
import { overLimit } from '../../settings/limits.js';
import type { Limits } from '../../settings/table.js';
import { ArchiveIndex } from './entries.js';
import { ContentStore, type MemoryBudget } from './store.js';
import { type Packed, type TarVisitor, walkTar } from './tar.js';
import { treeOf } from './tree.js';

export interface ArchiveOptions {
  readonly limits: Pick<Limits, 'max-unpacked-size' | 'max-entries'>;
  readonly memory: MemoryBudget;
  /** A folder that is made if the memory does not suffice. The caller may remove it once the archive is read. */
  readonly scratch: string;
  /** The archive's size, if it is known. */
  readonly packedBytes?: number | undefined;
}

/** An archive that has been read. Nothing changes it, so any number of builds can use it. */
export interface Archive {
  /** False if the temporary folder could not take some of the contents. */
  readonly whole: boolean;
  /** The files for one build. `scratch` is a folder that is made if a program needs it, and that the caller removes. */
  files(scratch: string): FileTree;
  close(): void;
}

/** Reads a gzipped tar of a repository. `.git` is left out. */
export async function readArchive(packed: Packed, options: ArchiveOptions): Promise<Archive> {
  const { limits, memory, scratch, packedBytes } = options;
  const store = new ContentStore(memory, scratch);
  const index = new ArchiveIndex(store, limits['max-entries']);
  const largest = limits['max-unpacked-size'];
  const visitor: TarVisitor = {
    expect(total) {
      if (total > largest) throw overLimit('the archive unpacks to too much', 'max-unpacked-size', largest);
    },
    entry: (entry) => index.add(entry),
  };
  try {
    await walkTar(packed, visitor, packedBytes);
    index.endRun();
  } catch (error) {
    store.close();
    throw error;
  }
  return { whole: !store.fault, files: (folder) => treeOf(index, store, folder), close: () => store.close() };
}
