import type { Log, LogFields } from '../../argocd/log.js';
import { LONGEST_DELAY_MS } from '../../sources/system/deadline.js';
import { FAILURES, type Failure } from '../jobs/failure.js';
import { idleShrinker } from '../jobs/idle.js';
import type { Method, Stage } from '../jobs/messages.js';
import { callerGaveUp, type Progress, tookTooLong } from './deadlines.js';
import type { Metrics } from './metrics.js';

export interface Request {
  /** Aborts with the `Failure` that ends the request early. */
  readonly signal: AbortSignal;
  abort(failure: Failure): void;
  onStage(stage: Stage): void;
  /** Adds to the request's log line. */
  note(fields: LogFields): void;
  end(failure?: Failure): void;
}

/** The time that our own message needs to arrive before the caller gives up. */
const HEAD_START_MS = 100;

/** The requests under way, over gRPC and HTTP alike. Each has a deadline, and ends in one log line and one count. */
export class Requests {
  private readonly open = new Set<Request>();
  private readonly shrinkWhenIdle = idleShrinker(() => this.open.size > 0);

  constructor(
    private readonly timeout: number,
    private readonly metrics: Metrics,
    private readonly log: Log,
  ) {}

  get count(): number {
    return this.open.size;
  }

  /** `deadline` is the caller's, as a time since 1970. */
  begin(method: Method, deadline = Number.POSITIVE_INFINITY): Request {
    const started = performance.now();
    const controller = new AbortController();
    const fields: Record<string, unknown> = { method };
    let last = { stage: { name: 'upload' } as Stage, since: started, queueMs: 0 };
    const progress = (): Progress => {
      const { stage, since, queueMs } = last;
      return { stage, queueMs: queueMs + (stage.name === 'queue' ? performance.now() - since : 0) };
    };
    const callersMs = deadline - Date.now() - HEAD_START_MS;
    const ownMs = Math.min(this.timeout * 1000, LONGEST_DELAY_MS);
    const timer = setTimeout(
      () =>
        request.abort(callersMs < ownMs ? callerGaveUp(callersMs, progress()) : tookTooLong(this.timeout, progress())),
      Math.max(0, Math.min(callersMs, ownMs)),
    );
    const request: Request = {
      signal: controller.signal,
      abort: (failure) => controller.abort(failure),
      onStage(stage) {
        last = { ...progress(), stage, since: performance.now() };
      },
      note: (more) => Object.assign(fields, more),
      end: (failure) => {
        if (!this.open.delete(request)) return;
        clearTimeout(timer);
        this.shrinkWhenIdle();
        const elapsed = performance.now() - started;
        const result = failure ? FAILURES[failure.kind].result : 'ok';
        this.metrics.requests.inc({ method, result });
        this.metrics.duration.observe({ method }, elapsed / 1000);
        const level = failure?.kind === 'fault' ? 'error' : failure ? 'warn' : 'info';
        const [durationMs, queueMs] = [elapsed, progress().queueMs].map((ms) => Math.round(ms * 10) / 10);
        this.log[level]({ ...fields, result, durationMs, queueMs, error: failure?.summary }, 'request');
      },
    };
    this.open.add(request);
    return request;
  }

  abortAll(failure: Failure): void {
    for (const request of this.open) request.abort(failure);
  }
}
