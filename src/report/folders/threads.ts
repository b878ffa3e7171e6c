import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { HostOptions } from '../../sources/host.js';
import type { AppDiff } from '../model.js';
import type { FolderComparer, FolderJob, FolderSetup } from './comparer.js';
import { allEnded, workThrough } from './queue.js';

export interface ThreadData {
  readonly cwd: string;
  readonly setup: FolderSetup;
  readonly options: Pick<HostOptions, 'operator' | 'processEnv'>;
  readonly jobs: readonly FolderJob[];
  readonly taken: Int32Array;
}

export type ThreadResult = [index: number, app: AppDiff | undefined];

/** With fewer, the work is over before a new thread is up to speed. */
const JOBS_PER_THREAD = 150;
/** Each thread parses and keeps the shared bases for itself. */
const MOST_THREADS = 8;

/** The jobs' results, in their order. Many folders on a person's disk, seen from `cwd`, are spread over the cores. */
export async function compareAll(
  comparer: FolderComparer,
  jobs: readonly FolderJob[],
  cwd: string | undefined,
): Promise<AppDiff[]> {
  const { operator, processEnv, signal, onProgress } = comparer.options;
  const results = new Array<AppDiff | undefined>(jobs.length);
  let count = 0;
  const done = (...[index, app]: ThreadResult): void => {
    results[index] = app;
    if (jobs.length > 1) onProgress?.(`[${++count}/${jobs.length}] ${comparer.files.show(jobs[index]?.path ?? '')}`);
  };
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.floor(jobs.length / JOBS_PER_THREAD));
  const data = cwd && { cwd, setup: comparer.setup, options: { operator, processEnv }, jobs, taken };
  const others = data ? Array.from({ length: threads - 1 }, () => inThread(data, done, signal)) : [];
  await allEnded([workThrough(comparer, jobs, taken, done), ...others]);
  return results.filter((app) => app !== undefined);
}

function inThread(
  data: ThreadData,
  done: (...result: ThreadResult) => void,
  signal: AbortSignal | undefined,
): Promise<void> {
  // The bundler puts the thread's program beside this one.
  const worker = new Worker(new URL('diff-thread.js', import.meta.url), { workerData: data });
  const abort = (): void => worker.postMessage('abort');
  signal?.addEventListener('abort', abort);
  return new Promise<void>((resolve, reject) => {
    worker.on('message', (result: ThreadResult) => done(...result));
    worker.on('error', reject).on('exit', () => resolve());
  }).finally(() => signal?.removeEventListener('abort', abort));
}
