import type { Answer, Job, Stage } from '../jobs/messages.js';

export interface Task {
  readonly job: Job;
  /** Whose share of the workers it uses. */
  readonly project: string;
  readonly signal: AbortSignal;
  onStage(stage: Stage): void;
}

/** What a job needs of the worker that it was given to. */
export interface Controls {
  /** Asks the job to stop. */
  cancel(): void;
  /** Ends the worker, because the job has not stopped. */
  force(): void;
}

/** A build that waits on a child stops when asked, and keeps its warm cache. One that computes cannot hear. */
const GRACE_MS = 250;
/** A job that does not have the worker may only be slow to clear up. */
const LONG_GRACE_MS = 5000;

/** A job that has been given to a worker, as the main thread sees it. */
export class Running {
  readonly outcome: Promise<Answer>;
  stage: Stage = { name: 'queue' };
  /** When the stage began. */
  since = 0;
  stopped = false;
  private resolve!: (answer: Answer) => void;
  private reject!: (reason: unknown) => void;
  private timer: NodeJS.Timeout | undefined;
  private readonly onAbort = (): void => this.stop(this.task.signal.reason);

  constructor(
    readonly task: Task,
    /** The job's temporary folder, if it comes to need one. */
    readonly scratch: string,
    private readonly controls: Controls,
  ) {
    this.outcome = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
    task.signal.addEventListener('abort', this.onAbort);
  }

  get building(): boolean {
    return this.stage.name === 'build';
  }

  enter(stage: Stage): void {
    this.stage = stage;
    this.since = performance.now();
    if (this.stopped) this.forceSoon();
    else this.task.onStage(stage);
  }

  /** The outcome is settled at once, but the job lasts until the worker has let go of it. */
  stop(reason: unknown): void {
    if (this.stopped) return;
    this.stopped = true;
    this.reject(reason);
    this.controls.cancel();
    this.forceSoon();
  }

  end(outcome: Answer | Error): void {
    clearInterval(this.timer);
    this.task.signal.removeEventListener('abort', this.onAbort);
    if (outcome instanceof Error) this.reject(outcome);
    else this.resolve(outcome);
  }

  private forceSoon(): void {
    clearInterval(this.timer);
    this.timer = setInterval(this.controls.force, this.building ? GRACE_MS : LONG_GRACE_MS);
  }
}
