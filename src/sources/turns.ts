import pLimit from 'p-limit';
import { showUrl } from '../build/host.js';
import { TimedOut, withDeadline } from './deadline.js';
import type { Session } from './session.js';

const FETCHES_AT_ONCE = 8;

/** Runs a fetch when its turn comes. Its time starts then. */
export type Turns = <T>(url: string, seconds: number, fetch: (signal: AbortSignal) => Promise<T>) => Promise<T>;

export function fetchTurns(session: Session): Turns {
  const limit = pLimit(FETCHES_AT_ONCE);
  return (url, seconds, fetch) => {
    const late = (): TimedOut =>
      new TimedOut(
        `cannot fetch ${showUrl(url)}: timed out after ${seconds} s`,
        undefined,
        'A git URL can ask for more time, as in ?timeout=120.',
      );
    return session.track(limit(() => withDeadline(session.signal, seconds, late, fetch)));
  };
}
