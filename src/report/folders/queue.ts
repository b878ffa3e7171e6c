import type { AppDiff } from '../model.js';
import type { FolderComparer, FolderJob } from './comparer.js';

/** Neighbours share their bases, so a thread takes several at a time and parses those once. */
const BATCH = 16;
/** How many apps of one thread may wait for helm, git or kustomize. */
const LANES = 4;

/** Takes jobs until none is left. `taken` counts those that any thread has taken. */
export async function workThrough(
  comparer: FolderComparer,
  jobs: readonly FolderJob[],
  taken: Int32Array,
  done: (index: number, app: AppDiff | undefined) => void,
): Promise<void> {
  let [next, end] = [0, 0];
  let isFailing = false;
  const lane = async (): Promise<void> => {
    while (!isFailing) {
      // Lets a signal be delivered, and a build that waits for nothing run alone.
      await new Promise(setImmediate);
      comparer.options.signal?.throwIfAborted();
      if (next === end) next = Atomics.add(taken, 0, BATCH);
      end = next - (next % BATCH) + BATCH;
      const index = next++;
      const job = jobs[index];
      if (!job) return;
      done(index, await comparer.compare(job));
    }
  };
  const stop = (error: unknown): never => {
    isFailing = true;
    throw error;
  };
  await allEnded(Array.from({ length: LANES }, () => lane().catch(stop)));
}

/** Unlike `Promise.all`, it lets all of the work clean up before it rejects. */
export async function allEnded(work: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}
