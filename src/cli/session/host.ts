import { createHost, type HostOptions, type OpenHost } from '../../sources/host.js';
import type { Settings } from '../options/settings.js';
import { Interrupted } from '../terminal/output.js';
import { showProgress } from '../terminal/progress.js';

const SIGNAL_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

export interface Session extends HostOptions {
  readonly signal: AbortSignal;
}

/**
 * Runs work that may start programs. A signal aborts it, so that they stop and scratch files go.
 * Signals are caught only from the first program or fetch on: no handler runs while a build keeps the thread busy.
 */
export async function withSession<T>({ env, operator }: Settings, work: (session: Session) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const handlers = Object.entries(SIGNAL_STATUS).map(
    ([name, status]) => [name, () => controller.abort(new Interrupted(status))] as const,
  );
  let catching = false;
  const catchSignals = (): void => {
    if (!catching) for (const [name, handler] of handlers) process.once(name, handler);
    catching = true;
  };
  const onProgress = (text: string): void => {
    catchSignals();
    showProgress(text);
  };
  const { signal } = controller;
  try {
    return await work({ operator, processEnv: Object.fromEntries(env), signal, onChild: catchSignals, onProgress });
  } finally {
    showProgress('');
    // A signal that came during the build is delivered on the event loop's next turn.
    if (catching) await new Promise(setImmediate);
    for (const [name, handler] of handlers) process.off(name, handler);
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
