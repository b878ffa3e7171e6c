import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sink } from './tar.js';

export interface Stored {
  readonly sink: Sink;
  /** Throws the system's error if the content could not be kept. */
  read(): Uint8Array;
}

/**
 * Keeps an archive's contents: in memory up to a budget, and the rest in one file without a name, which cannot
 * outlast the process. Contents arrive one after another.
 */
export class ContentStore {
  private descriptor: number | undefined;
  private spilled = 0;
  private fault: unknown;

  constructor(
    private budget: number,
    private readonly scratch: () => string,
  ) {}

  add(size: number): Stored {
    if (size > this.budget) return this.spill(size);
    this.budget -= size;
    const bytes = Buffer.allocUnsafe(size);
    let filled = 0;
    return {
      sink(piece) {
        bytes.set(piece, filled);
        filled += piece.length;
      },
      read: () => bytes,
    };
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  /** A full disk fails only the builds that read what it could not take. */
  private spill(size: number): Stored {
    const start = this.spilled;
    return {
      sink: (piece) => {
        if (this.fault) return;
        try {
          this.descriptor ??= this.openUnnamed();
          writeFileSync(this.descriptor, piece);
          this.spilled += piece.length;
        } catch (error) {
          this.fault = error;
        }
      },
      read: () => {
        if (this.descriptor === undefined || start + size > this.spilled) throw this.fault ?? new Error('closed');
        const bytes = Buffer.allocUnsafe(size);
        if (readSync(this.descriptor, bytes, 0, size, start) !== size) throw new Error('short read');
        return bytes;
      },
    };
  }

  private openUnnamed(): number {
    const path = join(this.scratch(), randomUUID());
    const descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return descriptor;
  }
}
