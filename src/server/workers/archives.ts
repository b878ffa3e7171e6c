import { createReadStream } from 'node:fs';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { Limits } from '../../settings/table.js';
import { type Archive, readArchive } from '../../sources/archive/read.js';
import type { PackedArchive } from '../jobs/messages.js';

const MEMORY = 64 * 2 ** 20;

interface Open {
  readonly checksum: string;
  readonly archive: Archive;
  users: number;
}

/**
 * A worker's archives: those in use, and the last one. After a push Argo CD sends the same archive for each app of the
 * repository, and it is read once. A request gets it only by having uploaded every byte: the checksum is the one that
 * the server computed.
 */
export class Archives {
  private readonly open = new Set<Open>();
  private readonly memory = { bytes: MEMORY };

  constructor(private readonly limits: Limits) {}

  /** `work` is also told whether an earlier request had the same archive. */
  async use<T>(
    packed: PackedArchive,
    { scratch, signal }: { readonly scratch: string; readonly signal: AbortSignal },
    work: (files: FileTree, reused: boolean) => Promise<T>,
  ): Promise<T> {
    const { checksum, file } = packed;
    // The job may go on to wait for long, and must not keep them.
    const batches = packed.batches.splice(0);
    const earlier = [...this.open].find((open) => open.checksum === checksum && open.archive.whole);
    if (!earlier) this.closeUnused();
    const packedBytes = file ? undefined : batches.reduce((sum, { length }) => sum + length, 0);
    const options = { limits: this.limits, memory: this.memory, scratch, packedBytes };
    const open = earlier ?? { checksum, archive: await readArchive(bytesOf(batches, file, signal), options), users: 0 };
    batches.length = 0;
    this.open.add(open);
    open.users++;
    try {
      return await work(open.archive.files(scratch), earlier !== undefined);
    } finally {
      this.closeUnused();
      open.users--;
    }
  }

  closeUnused(): void {
    for (const open of this.open) if (open.users === 0 && this.open.delete(open)) open.archive.close();
  }
}

async function* bytesOf(
  batches: Uint8Array[],
  file: string | undefined,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  for (const batch of batches) {
    signal.throwIfAborted();
    yield batch;
  }
  if (file) yield* createReadStream(file, { highWaterMark: 2 ** 20, signal });
}
