import { performance } from 'node:perf_hooks';
import { KustardError } from '../../diagnostics/error.js';
import { stoppable } from './stoppable.js';

/** A remote that did not answer in time. */
export class TimedOut extends KustardError {}

/** A longer delay makes `setTimeout` fire at once. */
export const LONGEST_DELAY_MS = 2 ** 31 - 1;
const RECHECK_MS = 20;

/**
 * Runs `work` with a signal that aborts with `outer`, or with the error `late` once the time is up. Only time spent
 * waiting counts: while this thread builds, an answer lies unread, and that is no fault of whoever sent it.
 */
export function withDeadline<T>(
  outer: AbortSignal,
  seconds: number,
  late: () => KustardError,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return stoppable(outer, async (stopper) => {
    const start = performance.eventLoopUtilization();
    let timer: NodeJS.Timeout | undefined;
    const check = (): void => {
      const left = seconds * 1000 - performance.eventLoopUtilization(start).idle;
      if (left > 0) timer = setTimeout(check, Math.min(Math.max(left, RECHECK_MS), LONGEST_DELAY_MS));
      else stopper.abort(late());
    };
    check();
    try {
      return await work(stopper.signal);
    } finally {
      clearTimeout(timer);
    }
  });
}
