import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { overLimit } from '../../settings/limits.js';
import { Failure } from '../workers/failure.js';
import type { Batch } from '../workers/messages.js';
import type { StreamMessage, StreamMetadata } from './protocol.js';

const BATCH_SIZE = 1024 * 1024;
/** A batch of tiny chunks would cost far more than its bytes. */
const BATCH_CHUNKS = 4096;
/** Argo CD sends from a finished file, so a pause this long means that it is gone. */
const STALL_MS = 10_000;
const DISCARD_STALL_MS = 1000;
const DISCARD_MS = 20_000;

/**
 * The stream of one call: metadata, then an archive in chunks of 1 KiB. It gathers those into batches, and holds one
 * batch at most. The rest waits with the sender, by flow control, until a worker asks for it.
 */
export class Upload {
  /** How many bytes of the archive have arrived. */
  size = 0;
  private header: StreamMetadata | undefined;
  private chunks: Uint8Array[] = [];
  private held = 0;
  private readonly hash = createHash('sha256');
  private ended = false;
  private discarding = false;
  private fault: Failure | undefined;
  private readonly waiters = new Set<() => void>();

  constructor(
    private readonly stream: Readable,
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

  async next(): Promise<Batch> {
    await this.until(() => this.ended || this.full(), STALL_MS);
    const bytes = new Uint8Array(this.held);
    let at = 0;
    for (const chunk of this.chunks) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    this.release();
    return { bytes, last: this.ended };
  }

  /**
   * Reads to the end and keeps nothing. Go's client reports only "EOF" for a status that arrives while it still
   * sends, so every reply waits for this. Gives the stream's own fault, which is the cause of any other.
   */
  async discard(): Promise<Failure | undefined> {
    this.discarding = true;
    this.release();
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
      this.hash.update(file.chunk);
      if (!this.discarding) this.hold(file.chunk);
    }
  }

  private hold(chunk: Uint8Array): void {
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (!this.full()) return;
    this.stream.pause();
    this.wake();
  }

  private full(): boolean {
    return this.held >= BATCH_SIZE || this.chunks.length >= BATCH_CHUNKS;
  }

  private release(): void {
    this.chunks = [];
    this.held = 0;
    this.stream.resume();
  }

  private end(): void {
    this.ended = true;
    if (!this.header) {
      this.fail(new Failure('malformed', 'the stream ended before its metadata'));
    } else if (this.hash.digest('hex') !== this.header.checksum) {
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
