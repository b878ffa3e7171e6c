import { variableName } from '../../settings/table.js';
import { Failure } from '../jobs/failure.js';
import type { Answer, Job, Method } from '../jobs/messages.js';
import { FairQueue } from './queue.js';
import type { Task } from './running.js';
import { Displaced } from './thread.js';
import { Threads, type ThreadsOptions } from './threads.js';

export interface PoolOptions extends ThreadsOptions {
  readonly size: number;
}

interface Entry extends Task {
  resolve(answer: Answer): void;
  reject(reason: unknown): void;
}

/**
 * Worker threads behind a bounded queue. A job that waits for a remote leaves its worker free for the next. (Pool
 * libraries know nothing of that, and terminate a worker at once to cancel, which strands its child processes.)
 *
 * Argo CD passes over a plugin whose discovery fails and renders the app in another way, and it holds up other
 * plugins' apps until discovery answers. So a match is never refused, goes first, and may use one worker more.
 */
export class Pool {
  private readonly threads: Threads;
  private readonly matches = new FairQueue<Entry>();
  private readonly builds = new FairQueue<Entry>();
  private closed = false;

  constructor(private readonly options: PoolOptions) {
    this.threads = new Threads(options, () => this.dispatch());
  }

  get queued(): number {
    return this.matches.size + this.builds.size;
  }

  get busy(): number {
    return this.threads.busy;
  }

  get fetching(): number {
    return this.threads.fetching().length;
  }

  /** Resolves when a job can run. */
  start(): Promise<void> {
    return this.threads.start();
  }

  /** Rejects as soon as the signal aborts. The worker stays taken until it has stopped. */
  run<M extends Method>(task: Task & { readonly job: Job<M> }): Promise<Answer<M>> {
    return new Promise((resolve, reject) => {
      task.signal.throwIfAborted();
      const entry: Entry = {
        ...task,
        resolve: (answer) => resolve(answer as Answer<M>),
        reject: (reason) => {
          this.queueFor(entry).delete(entry);
          reject(reason);
        },
      };
      task.signal.addEventListener('abort', () => entry.reject(task.signal.reason));
      this.enqueue(entry);
      if (this.queueFor(entry) === this.builds && this.builds.size > this.longestQueue()) {
        this.builds.surplus(entry).reject(this.full('the queue is full: every worker is busy'));
      }
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.threads.close();
  }

  private queueFor({ job }: Entry): FairQueue<Entry> {
    return job.method === 'match' ? this.matches : this.builds;
  }

  private enqueue(entry: Entry): void {
    if (this.closed) {
      entry.reject(new Failure('stopping', 'kustard is shutting down'));
      return;
    }
    entry.onStage({ name: 'queue' });
    this.queueFor(entry).add(entry);
    this.dispatch();
  }

  private dispatch(): void {
    const { size } = this.options;
    this.startFrom(this.matches, size + 1);
    this.startFrom(this.builds, size);
    // Each holds its files in memory. The one that has waited longest is the least likely to get an answer.
    for (const running of this.threads.fetching().slice(this.longestQueue() + size)) {
      running.stop(this.full('too many requests wait for remote sources'));
    }
  }

  private startFrom(queue: FairQueue<Entry>, workers: number): void {
    while (queue.size > 0 && this.threads.busy < workers && !this.closed) {
      const entry = queue.take((project) => this.threads.takenBy(project)) as Entry;
      this.threads
        .free(workers)
        .run(entry)
        .then(entry.resolve, (error) => (error instanceof Displaced ? this.enqueue(entry) : entry.reject(error)));
    }
  }

  private longestQueue(): number {
    return this.options.setup.operator['max-queue'];
  }

  private full(what: string): Failure {
    const hint = `Try again, or add repo-server replicas, or raise ${variableName('max-queue')}.`;
    return new Failure('busy', `${what}, and the limit max-queue is ${this.longestQueue()}. ${hint}`);
  }
}
