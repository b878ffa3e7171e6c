import { KustardError } from '../../diagnostics/error.js';
import { stoppable } from './stoppable.js';

/** A remote that did not answer in time. */
export class TimedOut extends KustardError {}

/** A longer delay makes `setTimeout` fire at once. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** Runs `work` with a signal that aborts with `outer`, or with the error `late` once the time is up. */
export function withDeadline<T>(
  outer: AbortSignal,
  seconds: number,
  late: () => KustardError,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return stoppable(outer, async (stopper) => {
    const timer = setTimeout(() => stopper.abort(late()), Math.min(seconds * 1000, LONGEST_DELAY_MS));
    try {
      return await work(stopper.signal);
    } finally {
      clearTimeout(timer);
    }
  });
}
