import type { Readable, Writable } from 'node:stream';
import type { KustardError } from '../../diagnostics/error.js';
import { overLimit } from '../../settings/limits.js';
import type { Limits } from '../../settings/table.js';

type Pipes = readonly (Readable | Writable | null | undefined)[];

/** How long stderr may stay open after a program's output has ended, as when it leaves a daemon behind. */
const GRACE_MS = 1000;

export function closePipes(pipes: Pipes): void {
  for (const pipe of pipes) pipe?.destroy();
}

export function closeSoon(pipes: Pipes): void {
  // The immediate lets a thread that was busy read what is in the pipes first.
  setTimeout(() => setImmediate(closePipes, pipes), GRACE_MS).unref();
}

/** Calls `stop` once a program has printed more than it may. */
export function limitOutput(name: string, pipes: Pipes, limits: Limits, stop: (error: KustardError) => void): void {
  const limit = limits['max-output-size'];
  let printed = 0;
  for (const pipe of pipes) {
    pipe?.on('data', (chunk: Buffer) => {
      printed += chunk.length;
      if (printed > limit) stop(overLimit(`${name} printed too much`, 'max-output-size', limit));
    });
  }
}
