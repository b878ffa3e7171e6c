import type { Readable } from 'node:stream';
import { overLimit } from '../../settings/limits.js';
import { Failure } from '../jobs/failure.js';
import type { PackedArchive } from '../jobs/messages.js';
import type { StreamMessage, StreamMetadata } from './protocol.js';
import type { Spool } from './spool.js';

/** Argo CD sends from a finished file, so a pause this long means that it is gone. */
const STALL_MS = 10_000;
const DISCARD_STALL_MS = 1000;
const DISCARD_MS = 20_000;

/** The stream of one call: metadata, then an archive in chunks of 1 KiB. */
export class Upload {
  /** How many bytes of the archive have arrived. */
  size = 0;
  private header: StreamMetadata | undefined;
  private packed: PackedArchive | undefined;
  private ended = false;
  private fault: Failure | undefined;
  private readonly waiters = new Set<() => void>();

  constructor(
    stream: Readable,
    private readonly spool: Spool,
    private readonly largest: number,
    private readonly signal: AbortSignal,
  ) {
    stream.on('data', (message: StreamMessage) => this.receive(message));
    stream.on('end', () => this.end());
    signal.addEventListener('abort', () => this.wake());
  }

  async metadata(): Promise<StreamMetadata> {
    await this.until(() => this.header !== undefined);
    return this.header as StreamMetadata;
  }

  /** Waits until all of it has arrived, and its checksum has held. It lasts until `discard`. */
  async archive(): Promise<PackedArchive> {
    await this.until(() => this.ended, STALL_MS);
    return this.packed as PackedArchive;
  }

  /**
   * Reads to the end and keeps nothing. Go's client reports only "EOF" for a status that arrives while it still
   * sends, so every reply waits for this. Gives the stream's own fault, which is the cause of any other.
   */
  async discard(): Promise<Failure | undefined> {
    this.spool.release();
    const giveUp = performance.now() + DISCARD_MS;
    const over = (): boolean => this.ended || this.signal.aborted || performance.now() > giveUp;
    while (!over() && (await this.change(DISCARD_STALL_MS)));
    return this.fault;
  }

  private receive({ metadata, file }: StreamMessage): void {
    if (file) this.size += file.chunk.length;
    if (this.fault) return;
    if (!this.header && metadata) {
      this.header = metadata;
      if (Number(metadata.size.toString()) > this.largest) this.tooLarge();
      this.wake();
    } else if (!this.header || !file) {
      this.fail(new Failure('malformed', 'the stream must be one metadata message, and then file chunks'));
    } else if (this.size > this.largest) {
      this.tooLarge();
    } else if (file.chunk.length) {
      this.spooling(() => this.spool.add(file.chunk));
    }
  }

  private spooling(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.fail(Failure.from(error));
    }
  }

  private end(): void {
    this.ended = true;
    this.spooling(() => {
      this.packed = this.spool.end();
    });
    if (!this.header) {
      this.fail(new Failure('malformed', 'the stream ended before its metadata'));
    } else if (this.packed?.checksum !== this.header.checksum) {
      const announced = Number(this.header.size.toString());
      const cut = this.size < announced ? `: the stream ended after ${this.size} of ${announced} bytes` : '';
      this.fail(new Failure('damaged', `the archive does not match its checksum${cut}`));
    }
    this.wake();
  }

  private tooLarge(): void {
    this.fail(Failure.from(overLimit('the archive is too large', 'max-archive-size', this.largest)));
  }

  private fail(fault: Failure): void {
    this.fault ??= fault;
    this.wake();
  }

  private async until(done: () => boolean, stallMs?: number): Promise<void> {
    for (;;) {
      this.signal.throwIfAborted();
      if (this.fault) throw this.fault;
      if (done()) return;
      if (!(await this.change(stallMs))) throw new Failure('deadline', `the upload stopped after ${this.size} bytes`);
    }
  }

  /** Waits for news. False means that no byte came in the time given. */
  private change(patienceMs?: number): Promise<boolean> {
    return new Promise((resolve) => {
      const before = this.size;
      const settle = (moved = true): void => {
        clearTimeout(timer);
        this.waiters.delete(settle);
        resolve(moved);
      };
      const timer = patienceMs && setTimeout(() => settle(this.size > before), patienceMs);
      this.waiters.add(settle);
    });
  }

  private wake(): void {
    for (const waiter of this.waiters) waiter();
  }
}
