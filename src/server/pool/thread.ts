import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { killGitRuns, runsOfThread } from '../../sources/git/helpers.js';
import { kill } from '../../sources/programs/processes.js';
import { errorCode } from '../../sources/system/errors.js';
import { temporaryPrefix } from '../../sources/system/leftovers.js';
import { Failure } from '../jobs/failure.js';
import type { Answer, CacheUse, FromWorker, ToWorker, WorkerSetup } from '../jobs/messages.js';
import type { HeapGauge } from './heap-gauge.js';
import { heapLimits, outOfMemory } from './heap-limits.js';
import { Running, type Task } from './running.js';

export interface ThreadOptions {
  readonly entry: URL;
  readonly setup: WorkerSetup;
  readonly tempDir: string;
  readonly onCacheUse: (use: CacheUse) => void;
}

/** A job's worker had to be ended because of another job. The job can start again. */
export class Displaced extends Error {}

const SCRATCH_PREFIX = temporaryPrefix();
const HEAP_CHECK_MS = 50;

/** One worker thread, and all that must go when it does. */
export class Thread {
  /** Rejects if the worker dies while it loads. */
  readonly ready: Promise<void>;
  /** Resolves when the worker, its child processes and its files are gone. */
  readonly gone: Promise<void>;
  readonly jobs = new Map<number, Running>();
  loaded = false;
  private usable = true;
  private lastId = 0;
  private readonly name = randomUUID();
  private readonly worker: Worker;
  private readonly children = new Set<number>();
  private readonly gitRuns: string;
  private heapWatch: NodeJS.Timeout | undefined;
  private death: Failure | undefined;

  constructor(
    private readonly options: ThreadOptions,
    private readonly gauge: HeapGauge,
    private readonly onChange: () => void,
  ) {
    const { entry, setup } = options;
    this.worker = new Worker(entry, {
      name: this.name,
      workerData: setup,
      env: setup.processEnv,
      resourceLimits: heapLimits(setup.operator['worker-memory']),
    });
    this.gitRuns = runsOfThread(this.worker.threadId);
    this.worker.on('message', (message: FromWorker) => this.receive(message));
    this.worker.on('error', (error) => {
      this.usable = false;
      this.death ??=
        errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY'
          ? outOfMemory(setup.operator['worker-memory'])
          : Failure.from(error);
    });
    this.gone = new Promise((exited) => this.worker.once('exit', exited)).then(() => this.clearUp());
    this.ready = new Promise((resolve, reject) => {
      this.worker.once('message', () => resolve());
      this.gone.then(() => reject(this.death));
    });
    this.ready.catch(() => {});
  }

  /** Whether it can take a job: it has none, or all of them wait for remotes. */
  get free(): boolean {
    return this.usable && [...this.jobs.values()].every(({ stage }) => stage.name === 'fetch');
  }

  run(task: Task): Promise<Answer> {
    const id = ++this.lastId;
    const scratch = join(this.options.tempDir, SCRATCH_PREFIX + randomUUID());
    const running = new Running(task, scratch, {
      cancel: () => this.send({ type: 'cancel', id }),
      // While another job builds, this one cannot hear, and is not to blame for that.
      force: () => this.building()?.stopped === false || this.terminate(),
    });
    this.jobs.set(id, running);
    this.heapWatch ??= setInterval(() => this.checkHeap(), HEAP_CHECK_MS);
    this.send({ type: 'job', id, job: task.job, scratch });
    return running.outcome;
  }

  terminate(): Promise<void> {
    this.usable = false;
    void this.worker.terminate();
    return this.gone;
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private receive(message: FromWorker): void {
    if (message.type === 'ready') {
      this.loaded = true;
    } else if (message.type === 'child') {
      if (message.running) this.children.add(message.pid);
      else this.children.delete(message.pid);
    } else if (message.type === 'stage') {
      this.jobs.get(message.id)?.enter(message.stage);
    } else {
      this.options.onCacheUse(message.cache);
      this.end(message.id, message.type === 'answer' ? message.answer : Failure.of(message.failure));
    }
    this.onChange();
  }

  private end(id: number, outcome: Answer | Error): void {
    this.jobs.get(id)?.end(outcome);
    this.jobs.delete(id);
    if (this.jobs.size > 0) return;
    clearInterval(this.heapWatch);
    this.heapWatch = undefined;
  }

  private building(): Running | undefined {
    return [...this.jobs.values()].find(({ building }) => building);
  }

  private checkHeap(): void {
    const running = this.building();
    if (!running) return;
    void this.gauge.ask(this.name, (bytes) => {
      const limit = this.options.setup.operator['worker-memory'];
      if (this.building() !== running || bytes <= limit) return;
      this.death ??= outOfMemory(limit);
      void this.terminate();
    });
  }

  private async clearUp(): Promise<void> {
    this.death ??= new Failure('fault', 'the worker that ran this request stopped');
    this.usable = false;
    for (const group of this.children) kill(-group);
    if (this.jobs.size > 0) killGitRuns(this.gitRuns);
    const jobs = [...this.jobs];
    // What cannot be removed now is swept up later.
    await Promise.allSettled(
      jobs.map(([, { scratch }]) => rm(scratch, { recursive: true, force: true, maxRetries: 3 })),
    );
    // Without a cause among the jobs all of them fail, or they could start again for ever.
    const explained = jobs.some(([, { building, stopped }]) => building || stopped);
    for (const [id, { building }] of jobs) this.end(id, explained && !building ? new Displaced() : this.death);
  }
}
