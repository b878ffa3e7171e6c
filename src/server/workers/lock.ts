import type { LimitFunction } from 'p-limit';
import type { Stage } from '../jobs/messages.js';

/**
 * One job's hold on its worker. A worker builds for one job at a time, so that it is clear whose build takes too long
 * or too much memory. A job lets go while it waits for a remote, and takes the worker again when the answer has come.
 */
export class WorkerLock {
  private taken: Promise<void> | undefined;
  private release: (() => void) | undefined;
  /** What the job waits for: a remote's URL, or nothing for a program. */
  private readonly awaited: (string | undefined)[] = [];
  private ended = false;

  /** `worker` admits one at a time, and all of a worker's jobs share it. */
  constructor(
    private readonly worker: LimitFunction,
    private readonly signal: AbortSignal,
    private readonly report: (stage: Stage) => void,
  ) {}

  take(): Promise<void> {
    this.taken ??= new Promise((taken) => {
      if (this.worker.activeCount > 0) this.report({ name: 'queue' });
      void this.worker(async () => {
        taken();
        if (this.ended) return;
        this.report({ name: 'build' });
        await new Promise<void>((release) => {
          this.release = release;
        });
      });
    });
    return this.taken;
  }

  /** The host's `waitFor`. */
  readonly waitFor = async <T>(work: () => Promise<T>, remote: string | undefined): Promise<T> => {
    this.awaited.push(remote);
    this.letGoWhenIdle();
    try {
      return await work();
    } finally {
      this.awaited.splice(this.awaited.indexOf(remote), 1);
      // A job that was stopped builds nothing more.
      if (!this.signal.aborted && !this.ended) await this.take();
      this.letGoWhenIdle();
    }
  };

  end(): void {
    this.ended = true;
    this.release?.();
  }

  /** A build goes on with other entries after it has started a fetch. It has run out of work when the event loop runs. */
  private letGoWhenIdle(): void {
    setImmediate(() => {
      const [remote] = this.awaited;
      if (!this.release || this.ended || remote === undefined || this.awaited.includes(undefined)) return;
      this.report({ name: 'fetch', remote });
      this.release();
      this.release = this.taken = undefined;
    });
  }
}
