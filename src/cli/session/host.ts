import { createHost, type HostOptions, type OpenHost } from '../../sources/host.js';
import type { Settings } from '../options/settings.js';
import { Interrupted } from '../terminal/output.js';
import { showProgress } from '../terminal/progress.js';

const SIGNAL_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

export interface InterruptibleOptions extends HostOptions {
  readonly signal: AbortSignal;
}

/**
 * Runs work that may start programs. While one runs or a fetch is under way, a signal aborts the work, so that they
 * stop and scratch files go. At other times a signal is left to end the process, because no handler would run while a
 * build keeps the thread busy.
 */
export async function withSignals<T>(
  { env, operator }: Settings,
  work: (options: InterruptibleOptions) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  const handlers = Object.entries(SIGNAL_STATUS).map(
    ([name, status]) => [name, () => controller.abort(new Interrupted(status))] as const,
  );
  let running = 0;

  async function waitFor<Result>(outside: () => Promise<Result>): Promise<Result> {
    if (running++ === 0) for (const [name, handler] of handlers) process.once(name, handler);
    try {
      return await outside();
    } finally {
      // A signal that has been caught is delivered when the event loop next polls, which may take two rounds.
      await new Promise(setImmediate);
      await new Promise(setImmediate);
      if (--running === 0) for (const [name, handler] of handlers) process.off(name, handler);
      signal.throwIfAborted();
    }
  }

  try {
    return await work({ operator, processEnv: Object.fromEntries(env), signal, waitFor, onProgress: showProgress });
  } finally {
    showProgress('');
    signal.throwIfAborted();
  }
}

export async function withHost<T>(options: HostOptions, work: (host: OpenHost) => Promise<T>): Promise<T> {
  const host = createHost(options);
  try {
    return await work(host);
  } finally {
    await host.close();
  }
}
