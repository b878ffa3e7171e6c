import { createGunzip } from 'node:zlib';
import { BLOCK, damaged, decodeHeader, EXTENSIONS, type Extension, type TarHeader } from './header.js';

export type Packed = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Takes an entry's content, piece by piece. A piece is given by its bounds, which is cheaper than a view of it. */
export type Sink = (bytes: Buffer, start: number, end: number) => void;

export interface TarVisitor {
  /** Told how many unpacked bytes are known to be coming in all, before any of them is kept. */
  expect(total: number): void;
  entry(entry: TarHeader): Sink | undefined;
}

const LARGEST_EXTENSION = 1024 * 1024;

/** Large steps make a large archive quick. For each small one, their buffers would set off full garbage collections. */
const inflateStep = (packedBytes: number): number => Math.min(16 * 1024 + 8 * packedBytes, 1024 * 1024);

/**
 * Walks a gzipped tar. Argo CD sends the whole repository for every app, and on one of many small files the tar
 * package takes several times the CPU time of this. bench/archive.ts measures both.
 */
export async function walkTar(packed: Packed, visitor: TarVisitor, packedBytes = Infinity): Promise<void> {
  const reader = new TarReader(visitor);
  const gunzip = createGunzip({ chunkSize: inflateStep(packedBytes) });
  let fail: (error: unknown) => void;
  const inflated = new Promise<void>((resolve, reject) => {
    fail = reject;
    gunzip.on('end', resolve).on('error', (error) => reject(damaged(`gzip: ${error.message}`)));
  });
  inflated.catch(() => {});
  gunzip.on('data', (bytes: Buffer) => {
    try {
      reader.write(bytes);
    } catch (error) {
      fail(error);
      gunzip.destroy();
    }
  });
  try {
    for await (const bytes of packed) await Promise.race([inflated, new Promise((done) => gunzip.write(bytes, done))]);
    gunzip.end();
    await inflated;
    reader.end();
  } finally {
    gunzip.destroy();
  }
}

class TarReader {
  private readonly block = Buffer.alloc(BLOCK);
  private filled = 0;
  private seen = 0;
  private content = 0;
  private padding = 0;
  private sink: Sink | undefined;
  /** What earlier headers said about the next entry. */
  private extension: Extension | undefined;
  private ended = false;

  constructor(private readonly visitor: TarVisitor) {}

  write(bytes: Buffer): void {
    const view = viewOf(bytes);
    for (let at = 0; at < bytes.length; ) {
      const wanted = this.content || this.padding || BLOCK - this.filled;
      const step = Math.min(wanted, bytes.length - at);
      this.seen += step;
      if (this.content) {
        this.content -= step;
        this.sink?.(bytes, at, at + step);
      } else if (this.padding) {
        this.padding -= step;
      } else if (step === BLOCK) {
        this.readHeader(bytes, view, at);
      } else {
        this.filled = (this.filled + bytes.copy(this.block, this.filled, at, at + step)) % BLOCK;
        if (this.filled === 0) this.readHeader(this.block, viewOf(this.block), 0);
      }
      at += step;
    }
  }

  end(): void {
    if (this.content || this.padding || this.filled || this.extension) throw damaged('it ends inside an entry');
  }

  private readHeader(bytes: Buffer, view: DataView, at: number): void {
    const header = decodeHeader(bytes, view, at);
    if (!header) {
      this.ended = true;
      this.visitor.expect(this.seen);
      return;
    }
    if (this.ended) throw damaged('an entry follows its end');
    const extend = EXTENSIONS.get(header.type);
    const entry = this.extension && !extend ? { ...header, ...this.extension } : header;
    const { size } = entry;
    this.visitor.expect(this.seen + size);
    this.content = size;
    this.padding = (BLOCK - (size % BLOCK)) % BLOCK;
    if (extend) {
      this.sink = this.extensionSink(size, extend);
      return;
    }
    this.extension = undefined;
    this.sink = this.visitor.entry(entry);
  }

  private extensionSink(size: number, extend: (content: Buffer) => Extension): Sink {
    if (size > LARGEST_EXTENSION) throw damaged('an extended header is too long');
    const pieces: Buffer[] = [];
    return (bytes, start, end) => {
      pieces.push(bytes.subarray(start, end));
      if (this.content === 0) this.extension = { ...this.extension, ...extend(Buffer.concat(pieces)) };
    };
  }
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}
