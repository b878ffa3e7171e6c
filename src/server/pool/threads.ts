import { HeapGauge } from './heap-gauge.js';
import type { Running } from './running.js';
import { Thread, type ThreadOptions } from './thread.js';

export interface ThreadsOptions extends ThreadOptions {
  readonly onRestart: () => void;
}

/** How long a spare worker, with its cache, outlives its last job. Work comes in bursts, after a push. */
const SPARE_MS = 60_000;

/**
 * Starts and ends worker threads. Only the first is started ahead of need, and the oldest that is idle is used next,
 * so a quiet sidecar has one worker with a warm cache.
 */
export class Threads {
  private readonly all = new Set<Thread>();
  private readonly gauge = new HeapGauge();
  private closed = false;

  /** `onChange` is told whenever a worker may have become free. */
  constructor(
    private readonly options: ThreadsOptions,
    private readonly onChange: () => void,
  ) {}

  get busy(): number {
    return [...this.all].filter((thread) => !thread.free).length;
  }

  start(): Promise<void> {
    return this.spawn().ready;
  }

  /** How many workers a project's jobs keep busy. */
  takenBy(project: string): number {
    return this.jobs().filter(({ task, stage }) => task.project === project && stage.name !== 'fetch').length;
  }

  /** The jobs that wait for a remote, the latest first. */
  fetching(): Running[] {
    return this.jobs()
      .filter(({ stage, stopped }) => stage.name === 'fetch' && !stopped)
      .sort((a, b) => b.since - a.since);
  }

  /** A worker for the next job. One whose jobs wait for remotes is shared only when there are `most` already. */
  free(most: number): Thread {
    const [emptiest] = [...this.all].filter((thread) => thread.free).sort((a, b) => a.jobs.size - b.jobs.size);
    return emptiest && (emptiest.jobs.size === 0 || this.all.size >= most) ? emptiest : this.spawn();
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.all].map((thread) => thread.terminate()));
  }

  private jobs(): Running[] {
    return [...this.all].flatMap((thread) => [...thread.jobs.values()]);
  }

  private spawn(): Thread {
    const retire = setTimeout(() => {
      const [oldest] = this.all;
      if (thread !== oldest && thread.jobs.size === 0 && this.all.delete(thread)) void thread.terminate();
    }, SPARE_MS).unref();
    const thread = new Thread(this.options, this.gauge, () => {
      retire.refresh();
      this.onChange();
    });
    this.all.add(thread);
    void thread.gone.then(() => {
      clearTimeout(retire);
      if (!this.all.delete(thread) || this.closed) return;
      this.options.onRestart();
      // A worker that cannot even load is not replaced ahead of need, or it would be replaced for ever.
      if (thread.loaded && this.all.size === 0) this.spawn();
      this.onChange();
    });
    return thread;
  }
}
