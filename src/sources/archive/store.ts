import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRange } from '../system/read-range.js';
import type { Sink } from './tar.js';

/** Memory that the archives which are open at one time share. */
export interface MemoryBudget {
  bytes: number;
}

const PAGE = 64 * 1024;

/**
 * Keeps an archive's contents end to end, in pages: in memory while the budget lasts, and then in one file without a
 * name, which cannot outlast the process. A full disk fails only the builds that read what it could not take.
 */
export class ContentStore {
  /** Where the next content starts. */
  size = 0;
  /** The system's error, if some content could not be kept. */
  fault: unknown;
  /** Each full page: its bytes, its place in the file, or nothing if it was lost. */
  private readonly pages: (Buffer | number | undefined)[] = [];
  private page = Buffer.allocUnsafeSlow(PAGE);
  private descriptor: number | undefined;
  private spilled = 0;

  constructor(
    private readonly budget: MemoryBudget,
    private readonly scratch: string,
  ) {}

  readonly append: Sink = (bytes, start, end) => {
    for (let at = start; at < end; ) {
      const copied = bytes.copy(this.page, this.size % PAGE, at, end);
      at += copied;
      this.size += copied;
      if (this.size % PAGE === 0) this.keepPage();
    }
  };

  /** A copy, so that nothing that one build does with it can reach another. */
  read(offset: number, size: number): Uint8Array {
    const bytes = Buffer.allocUnsafe(size);
    for (let done = 0; done < size; ) {
      const at = offset + done;
      const length = Math.min(size - done, PAGE - (at % PAGE));
      bytes.set(this.within(Math.floor(at / PAGE), at % PAGE, length), done);
      done += length;
    }
    return bytes;
  }

  close(): void {
    this.budget.bytes += PAGE * this.pages.filter(Buffer.isBuffer).length;
    this.pages.fill(undefined);
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private within(number: number, start: number, length: number): Buffer {
    const page = number === this.pages.length ? this.page : this.pages[number];
    if (page === undefined) throw this.fault;
    if (typeof page === 'number') return readRange(this.descriptor as number, page + start, length);
    return page.subarray(start, start + length);
  }

  private keepPage(): void {
    if (this.budget.bytes < PAGE) {
      this.pages.push(this.spill());
      return;
    }
    this.budget.bytes -= PAGE;
    this.pages.push(this.page);
    this.page = Buffer.allocUnsafeSlow(PAGE);
  }

  private spill(): number | undefined {
    if (this.fault) return undefined;
    try {
      this.descriptor ??= this.openUnnamed();
      writeFileSync(this.descriptor, this.page);
      return PAGE * this.spilled++;
    } catch (error) {
      this.fault = error;
      return undefined;
    }
  }

  private openUnnamed(): number {
    mkdirSync(this.scratch, { recursive: true });
    const path = join(this.scratch, randomUUID());
    const descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return descriptor;
  }
}
