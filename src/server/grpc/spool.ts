import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { MemoryBudget } from '../../sources/archive/store.js';
import { systemReason } from '../../sources/system/errors.js';
import { discard, temporaryPrefix } from '../../sources/system/leftovers.js';
import { Failure } from '../jobs/failure.js';
import type { PackedArchive } from '../jobs/messages.js';

const BATCH_SIZE = 256 * 1024;
/** A batch of tiny chunks would cost far more than its bytes. */
const BATCH_CHUNKS = 4096;
const FILE_PREFIX = temporaryPrefix();

/** Keeps an upload until its request ends: in memory while the budget of all uploads lasts, and then in a file. */
export class Spool {
  private readonly hash = createHash('sha256');
  private chunks: Uint8Array[] = [];
  private loose = 0;
  private batches: Uint8Array[] = [];
  private file: string | undefined;
  private released = false;

  constructor(
    private readonly memory: MemoryBudget,
    private readonly tempDir: string,
  ) {}

  add(chunk: Uint8Array): void {
    this.chunks.push(chunk);
    this.loose += chunk.length;
    if (this.loose >= BATCH_SIZE || this.chunks.length >= BATCH_CHUNKS) this.gather();
  }

  end(): PackedArchive {
    this.gather();
    return { checksum: this.hash.digest('hex'), batches: this.batches, file: this.file };
  }

  /** What is added from now on counts only for the checksum. */
  release(): void {
    this.released = true;
    for (const batch of this.batches.splice(0)) this.memory.bytes += batch.length;
    if (this.file) discard(this.file);
  }

  private gather(): void {
    const batch = Buffer.concat(this.chunks, this.loose);
    this.chunks = [];
    this.loose = 0;
    this.hash.update(batch);
    if (this.released) return;
    if (this.file || batch.length > this.memory.bytes) {
      this.write(batch);
    } else {
      this.memory.bytes -= batch.length;
      this.batches.push(batch);
    }
  }

  private write(batch: Uint8Array): void {
    try {
      if (!this.file) mkdirSync(this.tempDir, { recursive: true });
      this.file ??= join(this.tempDir, FILE_PREFIX + randomUUID());
      appendFileSync(this.file, batch, { mode: 0o600 });
    } catch (error) {
      throw new Failure('fault', `cannot keep the upload in the temporary folder: ${systemReason(error)}`);
    }
  }
}
