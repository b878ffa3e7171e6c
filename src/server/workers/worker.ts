/** A worker thread's entry. It runs one job at a time, and keeps only its parse cache from one to the next. */

import { existsSync } from 'node:fs';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createParseCache } from '../../sources/cache/parse-cache.js';
import { discard } from '../../sources/system/leftovers.js';
import { Failure } from './failure.js';
import { idleShrinker } from './idle.js';
import { runJob } from './jobs.js';
import type { Batch, FromWorker, Job, ToWorker, WorkerSetup } from './messages.js';

const port = parentPort as MessagePort;
const setup: WorkerSetup = workerData;
const cache = createParseCache(setup.operator['parse-cache-size']);
let controller: AbortController | undefined;
let running = false;
const shrinkWhenIdle = idleShrinker(() => running);
let takeBatch: ((batch: Batch | undefined) => void) | undefined;

function send(message: FromWorker, transfer: ArrayBuffer[] = []): void {
  port.postMessage(message, transfer);
}

async function* archiveBytes(first: Batch | undefined, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  for (let batch = first; batch; ) {
    // Asking first lets the next batch travel while this one is inflated.
    const next = batch.last ? undefined : pull();
    yield batch.bytes;
    batch = await next;
    signal.throwIfAborted();
  }
}

function pull(): Promise<Batch | undefined> {
  if (controller?.signal.aborted) return Promise.resolve(undefined);
  send({ type: 'pull' });
  return new Promise((resolve) => {
    takeBatch = resolve;
  });
}

async function serve(job: Job, scratch: string, first: Batch | undefined): Promise<void> {
  controller = new AbortController();
  const { signal } = controller;
  running = true;
  const before = { hits: cache.hits, misses: cache.misses };
  const outcome = await runJob(job, {
    setup,
    cache,
    signal,
    archive: archiveBytes(first, signal),
    onChild: (pid, running) => send({ type: 'child', pid, running }),
    scratch,
  }).catch((error) => Failure.from(error));
  if (existsSync(scratch)) discard(scratch);
  shrinkWhenIdle();
  takeBatch = undefined;
  running = false;
  const use = { hits: cache.hits - before.hits, misses: cache.misses - before.misses };
  if (outcome instanceof Failure) {
    const { kind, message, summary } = outcome;
    send({ type: 'failure', failure: { kind, message, summary }, cache: use });
  } else {
    const { reply } = outcome;
    send({ type: 'answer', answer: outcome, cache: use }, reply instanceof Uint8Array ? [reply.buffer] : []);
  }
}

port.on('message', (message: ToWorker) => {
  if (message.type === 'job') {
    void serve(message.job, message.scratch, message.batch);
  } else if (message.type === 'batch') {
    takeBatch?.(message.batch);
  } else {
    controller?.abort(new Failure('cancelled', 'the request was cancelled'));
    takeBatch?.(undefined);
  }
});
send({ type: 'ready' });
