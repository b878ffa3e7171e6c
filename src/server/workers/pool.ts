import { variableName } from '../../settings/table.js';
import { Failure } from './failure.js';
import { HeapGauge } from './heap-gauge.js';
import type { Answer, Job, Method } from './messages.js';
import { type Task, Thread, type ThreadOptions } from './thread.js';

export interface PoolOptions extends ThreadOptions {
  readonly size: number;
  readonly onRestart: () => void;
}

interface Waiter {
  readonly urgent: boolean;
  admit(): void;
}

/** How long a spare worker, with its cache, outlives its last job. Work comes in bursts, after a push. */
const SPARE_MS = 60_000;

/**
 * Worker threads behind a bounded queue. Only the first is started ahead of need, and the one used last is used
 * next, so a quiet sidecar has one worker with a warm cache. (Pool libraries terminate a worker at once to cancel,
 * which strands its child processes.)
 *
 * Argo CD passes over a plugin whose discovery fails and renders the app in another way, and it holds up other
 * plugins' apps until discovery answers. So a match is never refused, goes first, and may use one worker more.
 */
export class Pool {
  busy = 0;
  private readonly threads = new Set<Thread>();
  private readonly idle: { readonly thread: Thread; readonly timer: NodeJS.Timeout }[] = [];
  private readonly waiters = new Set<Waiter>();
  private readonly gauge = new HeapGauge();
  private closed = false;

  constructor(private readonly options: PoolOptions) {}

  get queued(): number {
    return this.waiters.size;
  }

  /** Resolves when a job can run. */
  async start(): Promise<void> {
    const thread = this.spawn();
    this.rest(thread);
    await thread.ready;
  }

  /** Rejects as soon as the signal aborts. The worker stays taken until it has stopped. */
  async run<M extends Method>(task: Task & { readonly job: Job<M> }): Promise<Answer<M>> {
    const { signal } = task;
    signal.throwIfAborted();
    await this.admission(task.job.method === 'match', signal);
    return new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      this.onThread(task).then((answer) => resolve(answer as Answer<M>), reject);
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.threads].map((thread) => thread.terminate()));
  }

  private hasRoom(urgent: boolean): boolean {
    return this.busy < this.options.size + (urgent ? 1 : 0);
  }

  private async admission(urgent: boolean, signal: AbortSignal): Promise<void> {
    if (this.hasRoom(urgent)) {
      this.busy++;
      return;
    }
    const longest = this.options.setup.operator['max-queue'];
    if (!urgent && this.waiters.size >= longest) {
      const hint = `Try again, or add repo-server replicas, or raise ${variableName('max-queue')}.`;
      throw new Failure(
        'busy',
        `the queue is full: every worker is busy, and the limit max-queue is ${longest}. ${hint}`,
      );
    }
    await new Promise<void>((admit, reject) => {
      const waiter = { urgent, admit };
      this.waiters.add(waiter);
      signal.addEventListener('abort', () => this.waiters.delete(waiter) && reject(signal.reason));
    });
  }

  private async onThread(task: Task): Promise<Answer> {
    let thread: Thread | undefined;
    try {
      if (this.closed) throw new Failure('stopping', 'kustard is shutting down');
      thread = this.takeIdle() ?? this.spawn();
      return await thread.run(task);
    } finally {
      if (thread?.usable) this.rest(thread);
      this.busy--;
      this.admitWaiters();
    }
  }

  private admitWaiters(): void {
    for (const waiter of [...this.waiters].sort((a, b) => Number(b.urgent) - Number(a.urgent))) {
      if (!this.hasRoom(waiter.urgent)) return;
      this.waiters.delete(waiter);
      this.busy++;
      waiter.admit();
    }
  }

  private takeIdle(): Thread | undefined {
    for (let entry = this.idle.pop(); entry; entry = this.idle.pop()) {
      clearTimeout(entry.timer);
      if (entry.thread.usable) return entry.thread;
    }
    return undefined;
  }

  private rest(thread: Thread): void {
    const retire = (): void => {
      if (this.idle.at(-1) === entry) return;
      this.idle.splice(this.idle.indexOf(entry), 1);
      this.threads.delete(thread);
      void thread.terminate();
    };
    const entry = { thread, timer: setTimeout(retire, SPARE_MS).unref() };
    this.idle.push(entry);
  }

  private spawn(): Thread {
    const thread = new Thread(this.options, this.gauge);
    this.threads.add(thread);
    void thread.gone.then(async () => {
      if (!this.threads.delete(thread) || this.closed) return;
      this.options.onRestart();
      // A worker that cannot even load is not replaced ahead of need, or it would be replaced for ever.
      const hadLoaded = await thread.ready.then(
        () => true,
        () => false,
      );
      if (hadLoaded && this.threads.size === 0 && !this.closed) this.rest(this.spawn());
    });
    return thread;
  }
}
