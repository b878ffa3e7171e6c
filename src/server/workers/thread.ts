import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { variableName } from '../../settings/table.js';
import { killGitRuns, runsOfThread } from '../../sources/git/helpers.js';
import { errorCode } from '../../sources/system/errors.js';
import { temporaryPrefix } from '../../sources/system/leftovers.js';
import { Failure } from './failure.js';
import type { HeapGauge } from './heap-gauge.js';
import type { Answer, Batch, CacheUse, FromWorker, Job, ToWorker, WorkerSetup } from './messages.js';

export interface ThreadOptions {
  readonly entry: URL;
  readonly setup: WorkerSetup;
  readonly tempDir: string;
  readonly onCacheUse: (use: CacheUse) => void;
}

export interface Task {
  readonly job: Job;
  /** The archive's first batch, and how to get the next. */
  readonly archive?: { readonly first: Batch; next(): Promise<Batch> } | undefined;
  readonly signal: AbortSignal;
}

interface Running {
  readonly task: Task;
  readonly scratch: string;
  /** Why the job is being stopped. */
  stopped?: { readonly reason: unknown; readonly timer: NodeJS.Timeout };
  settle(outcome: Answer | Failure): void;
}

/** A build that waits on a child stops when asked, and keeps its warm cache. One that computes cannot hear. */
const GRACE_MS = 250;
const SCRATCH_PREFIX = temporaryPrefix();
const HEAP_CHECK_MS = 50;
/** Room between our heap limit and V8's, for what is allocated between two looks. */
const HEADROOM_MIB = 1024;
/** Twice V8's default, so that most of what a build of 1,000 objects makes dies young. */
const YOUNG_MIB = 96;

/** One worker thread, and all that must go when it does. */
export class Thread {
  /** Rejects if the worker dies while it loads. */
  readonly ready: Promise<void>;
  /** Resolves when the worker, its child processes and its files are gone. */
  readonly gone: Promise<void>;
  usable = true;
  private readonly name = randomUUID();
  private readonly worker: Worker;
  private readonly children = new Set<number>();
  private readonly gitRuns: string;
  private running: Running | undefined;
  private death: Failure | undefined;

  constructor(
    private readonly options: ThreadOptions,
    private readonly gauge: HeapGauge,
  ) {
    const { entry, setup } = options;
    this.worker = new Worker(entry, {
      name: this.name,
      workerData: setup,
      env: setup.processEnv,
      resourceLimits: {
        maxYoungGenerationSizeMb: YOUNG_MIB,
        maxOldGenerationSizeMb: setup.operator['worker-memory'] / 2 ** 20 + HEADROOM_MIB,
      },
    });
    this.gitRuns = runsOfThread(this.worker.threadId);
    this.worker.on('message', (message: FromWorker) => this.receive(message));
    this.worker.on('error', (error) => {
      this.usable = false;
      this.death ??= errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? this.outOfMemory() : Failure.from(error);
    });
    this.gone = new Promise((exited) => this.worker.once('exit', exited)).then(() => this.clearUp());
    this.ready = new Promise((resolve, reject) => {
      this.worker.once('message', () => resolve());
      this.gone.then(() => reject(this.death));
    });
    this.ready.catch(() => {});
  }

  /** Settles when the worker is free again, or gone. */
  async run(task: Task): Promise<Answer> {
    await this.ready;
    const { job, archive, signal } = task;
    signal.throwIfAborted();
    if (!this.usable) throw new Failure('fault', 'the worker stopped before it could run this request');
    return new Promise((resolve, reject) => {
      const onAbort = (): void => this.stop(running, signal.reason);
      const watch = setInterval(
        () => this.gauge.ask(this.name, (bytes) => this.checkHeap(running, bytes)),
        HEAP_CHECK_MS,
      );
      const running: Running = {
        task,
        scratch: join(this.options.tempDir, SCRATCH_PREFIX + randomUUID()),
        settle: (outcome) => {
          this.running = undefined;
          signal.removeEventListener('abort', onAbort);
          clearInterval(watch);
          clearTimeout(running.stopped?.timer);
          if (running.stopped || outcome instanceof Failure) reject(running.stopped?.reason ?? outcome);
          else resolve(outcome);
        },
      };
      this.running = running;
      signal.addEventListener('abort', onAbort);
      this.send({ type: 'job', job, scratch: running.scratch, batch: archive?.first });
    });
  }

  terminate(): Promise<void> {
    this.usable = false;
    void this.worker.terminate();
    return this.gone;
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message, 'batch' in message && message.batch ? [message.batch.bytes.buffer] : []);
  }

  private receive(message: FromWorker): void {
    const { running } = this;
    if (message.type === 'child') {
      if (message.running) this.children.add(message.pid);
      else this.children.delete(message.pid);
    } else if (message.type === 'pull') {
      running?.task.archive?.next().then(
        (batch) => this.running === running && this.send({ type: 'batch', batch }),
        (error) => this.stop(running, error),
      );
    } else if (message.type === 'answer') {
      this.options.onCacheUse(message.cache);
      running?.settle(message.answer);
    } else if (message.type === 'failure') {
      this.options.onCacheUse(message.cache);
      running?.settle(new Failure(message.failure.kind, message.failure.message, message.failure.summary));
    }
  }

  private stop(running: Running, reason: unknown): void {
    if (this.running !== running || running.stopped) return;
    running.stopped = { reason, timer: setTimeout(() => this.terminate(), GRACE_MS) };
    this.send({ type: 'cancel' });
  }

  private checkHeap(running: Running, bytes: number): void {
    if (this.running !== running || bytes <= this.options.setup.operator['worker-memory']) return;
    this.death ??= this.outOfMemory();
    void this.terminate();
  }

  private killChildren(): void {
    for (const group of this.children) {
      try {
        process.kill(-group, 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
    }
    this.children.clear();
    killGitRuns(this.gitRuns);
  }

  private async clearUp(): Promise<void> {
    this.death ??= new Failure('fault', 'the worker that ran this request stopped');
    this.usable = false;
    this.killChildren();
    const { running } = this;
    if (!running) return;
    // What cannot be removed now is swept up later.
    await rm(running.scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
    running.settle(this.death);
  }

  private outOfMemory(): Failure {
    const limit = `the limit worker-memory is ${this.options.setup.operator['worker-memory']} bytes`;
    const hint = `The operator can raise it with ${variableName('worker-memory')} or --worker-memory.`;
    return new Failure('limit', `the build needs too much memory: ${limit}. ${hint}`);
  }
}
