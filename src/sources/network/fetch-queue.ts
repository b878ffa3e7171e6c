import pLimit from 'p-limit';
import { showUrl } from '../../diagnostics/show-url.js';
import { overLimit } from '../../settings/limits.js';
import type { Session } from '../session/session.js';
import { TimedOut, withDeadline } from '../system/deadline.js';

const FETCHES_AT_ONCE = 8;

/** Runs a fetch when the queue has room. Its time starts then. */
export type FetchQueue = <T>(url: string, seconds: number, fetch: (signal: AbortSignal) => Promise<T>) => Promise<T>;

export function fetchQueue(session: Session): FetchQueue {
  const limit = pLimit(FETCHES_AT_ONCE);
  return (url, seconds, fetch) => {
    const most = session.options.operator.timeout;
    const late = (): TimedOut => {
      const failure = `cannot fetch ${showUrl(url)}: timed out`;
      const { reason, hint } =
        seconds > most
          ? overLimit(failure, 'timeout', most)
          : { reason: `${failure} after ${seconds} s`, hint: 'A git URL can ask for more time, as in ?timeout=120.' };
      return new TimedOut(reason, undefined, hint);
    };
    return session.track(limit(() => withDeadline(session.signal, Math.min(seconds, most), late, fetch)));
  };
}
