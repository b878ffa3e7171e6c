/** A worker thread's entry. From one job to the next it keeps only parsed files and the last archive. */

import { existsSync } from 'node:fs';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import pLimit from 'p-limit';
import { createParseCache } from '../../sources/cache/parse-cache.js';
import { SharedLookUps } from '../../sources/session/look-ups.js';
import { discard } from '../../sources/system/leftovers.js';
import { Failure } from '../jobs/failure.js';
import { idleShrinker } from '../jobs/idle.js';
import type { CacheUse, FromWorker, Job, ToWorker, WorkerSetup } from '../jobs/messages.js';
import { Archives } from './archives.js';
import { WorkerLock } from './lock.js';
import { runJob } from './run-job.js';

const port = parentPort as MessagePort;
const setup: WorkerSetup = workerData;
const cache = createParseCache(setup.operator['parse-cache-size']);
const archives = new Archives(setup.operator);
const lookUps = new SharedLookUps();
const oneAtATime = pLimit(1);
const jobs = new Map<number, AbortController>();
const shrinkWhenIdle = idleShrinker(
  () => jobs.size > 0,
  () => archives.closeUnused(),
);
let reported: CacheUse = { hits: 0, misses: 0 };

function send(message: FromWorker, transfer: ArrayBuffer[] = []): void {
  port.postMessage(message, transfer);
}

function newCacheUse(): CacheUse {
  const before = reported;
  reported = { hits: cache.hits, misses: cache.misses };
  return { hits: reported.hits - before.hits, misses: reported.misses - before.misses };
}

async function serve(id: number, job: Job, scratch: string): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  const lock = new WorkerLock(oneAtATime, signal, (stage) => send({ type: 'stage', id, stage }));
  const onChild = (pid: number, running: boolean): void => send({ type: 'child', pid, running });
  jobs.set(id, controller);
  await lock.take();
  const context = { setup, cache, archives, lookUps, signal, waitFor: lock.waitFor, onChild, scratch };
  const outcome = await runJob(job, context).catch((error) => Failure.from(error));
  if (existsSync(scratch)) discard(scratch);
  jobs.delete(id);
  shrinkWhenIdle();
  if (outcome instanceof Failure) {
    const { kind, message, summary } = outcome;
    send({ type: 'failure', id, failure: { kind, message, summary }, cache: newCacheUse() });
  } else {
    const { reply } = outcome;
    send(
      { type: 'answer', id, answer: outcome, cache: newCacheUse() },
      reply instanceof Uint8Array ? [reply.buffer] : [],
    );
  }
  lock.end();
}

port.on('message', (message: ToWorker) => {
  if (message.type === 'job') void serve(message.id, message.job, message.scratch);
  else jobs.get(message.id)?.abort(new Failure('cancelled', 'the request was cancelled'));
});
send({ type: 'ready' });
