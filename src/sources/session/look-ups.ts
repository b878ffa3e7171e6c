import pLimit from 'p-limit';
import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { TimedOut } from '../system/deadline.js';

/** An ssh server starts to drop connections at ten that have not logged in yet. */
const AT_ONCE = 8;

/** The builds that want the same thing of a remote. */
class Line {
  readonly limit = pLimit(1);
  length = 0;
  /** The latest look-up that got no answer. */
  silence: { readonly seconds: number; readonly error: unknown } | undefined;
}

function isSilence(error: unknown): boolean {
  return error instanceof TimedOut || (error instanceof KustardError && error.limit === 'exec-timeout');
}

/**
 * Lets builds that run side by side share one look-up of a remote that is down. The first goes ahead, and the others
 * wait for it. If the remote answers, in whatever way, each goes on to ask with its own credentials, so no answer
 * passes between builds. If it stays silent, all fail that would not have waited longer.
 */
export class SharedLookUps {
  private readonly lines = new Map<string, Line>();

  /** `seconds` is how long `ask` waits for an answer. `signal` ends the wait in line. */
  async run<T>(key: string, seconds: number, signal: AbortSignal, ask: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const line = remembered(this.lines, key, () => new Line());
    const earlier = line.silence;
    line.length++;
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal.reason);
      signal.addEventListener('abort', leave);
      const outcome = line.limit(async () => {
        signal.removeEventListener('abort', leave);
        signal.throwIfAborted();
        if (line.silence && line.silence !== earlier && line.silence.seconds >= seconds) throw line.silence.error;
        try {
          const answer = await ask();
          line.limit.concurrency = AT_ONCE;
          return answer;
        } catch (error) {
          if (isSilence(error) && line.limit.concurrency === 1) line.silence = { seconds, error };
          else if (!signal.aborted) line.limit.concurrency = AT_ONCE;
          throw error;
        }
      });
      outcome.finally(() => --line.length || this.lines.delete(key)).then(resolve, reject);
    });
  }
}
