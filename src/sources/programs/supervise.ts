import type { ChildProcess } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { overLimit } from '../../settings/limits.js';
import type { Session } from '../session/session.js';

/** How long stderr may stay open after the child and its output have ended, as when it leaves a daemon behind. */
const PIPE_GRACE_MS = 1000;

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended, or leads no group.
  }
}

function readOr<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** A process and its descendants. Without `/proc`, the process alone. */
function familyOf(pid: number): Set<number> {
  const children = new Map<number, number[]>();
  for (const name of readOr(() => readdirSync('/proc'), []).filter((entry) => /^\d+$/.test(entry))) {
    const stat = readOr(() => readFileSync(`/proc/${name}/stat`, 'latin1'), '');
    const parent = Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]);
    children.set(parent, [...(children.get(parent) ?? []), Number(name)]);
  }
  const family = new Set([pid]);
  for (const member of family) for (const child of children.get(member) ?? []) family.add(child);
  return family;
}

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
      let grace: NodeJS.Timeout | undefined;
      const closePipes = (): void => {
        for (const pipe of child.stdio) pipe?.destroy();
      };
      const killGroup = (): void => {
        if (pid !== undefined && session.processGroups) kill(-pid);
      };
      const stop = (reason: unknown): void => {
        if (failure !== undefined) return;
        failure = reason;
        if (pid !== undefined && child.exitCode === null && child.signalCode === null) familyOf(pid).forEach(kill);
        killGroup();
        closePipes();
      };
      const abort = (): void => stop(signal.reason);

      let printed = 0;
      const count = (chunk: Buffer): void => {
        printed += chunk.length;
        const limit = operator['max-output-size'];
        if (printed > limit) stop(overLimit(`${name} printed too much`, 'max-output-size', limit));
      };
      child.stdout?.on('data', count);
      child.stderr?.on('data', count);

      child.on('error', stop);
      const windUp = (): void => {
        killGroup();
        // The immediate lets a thread that was busy read what is in the pipes first.
        grace = setTimeout(() => setImmediate(closePipes), PIPE_GRACE_MS).unref();
      };
      child.on('exit', (status) => {
        // A filter that the child started may still be printing its objects.
        if (status === 0 && child.stdout?.readable) child.stdout.once('end', windUp);
        else windUp();
      });
      child.on('close', () => {
        clearTimeout(grace);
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
