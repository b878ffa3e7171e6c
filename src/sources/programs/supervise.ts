import type { ChildProcess } from 'node:child_process';
import type { Session } from '../session/session.js';
import { closePipes, closeSoon, limitOutput } from './pipes.js';
import { familyOf, kill } from './processes.js';

/**
 * Watches a child until it and its pipes have closed. When `signal` aborts, or the child prints too much, it is killed
 * with all that it started and the promise rejects.
 */
export function supervise(child: ChildProcess, name: string, session: Session, signal: AbortSignal): Promise<void> {
  const { onChild, operator } = session.options;
  const { pid } = child;
  return session.track(
    new Promise((resolve, reject) => {
      let failure: unknown;
      const killGroup = (): void => {
        if (pid !== undefined && session.processGroups) kill(-pid);
      };
      const stop = (reason: unknown): void => {
        if (failure !== undefined) return;
        failure = reason;
        if (pid !== undefined && child.exitCode === null && child.signalCode === null) familyOf(pid).forEach(kill);
        killGroup();
        closePipes(child.stdio);
      };
      const abort = (): void => stop(signal.reason);

      limitOutput(name, [child.stdout, child.stderr], operator, stop);
      child.on('error', stop);
      const windUp = (): void => {
        killGroup();
        closeSoon(child.stdio);
      };
      child.on('exit', (status) => {
        // A filter that the child started may still be printing its objects.
        if (status === 0 && child.stdout?.readable) child.stdout.once('end', windUp);
        else windUp();
      });
      child.on('close', () => {
        signal.removeEventListener('abort', abort);
        if (pid !== undefined) onChild?.(pid, false);
        if (failure === undefined) resolve();
        else reject(failure);
      });
      if (pid !== undefined) onChild?.(pid, true);
      signal.addEventListener('abort', abort);
      if (signal.aborted) abort();
    }),
  );
}
