const IDLE_MS = 10_000;

/**
 * Gives a function to call after each piece of work. Once the thread has been idle for a while, its garbage is
 * collected. V8 collects only under pressure, so an idle thread would keep the last archive's buffers for good.
 */
export function idleShrinker(isBusy: () => boolean, dropCaches?: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const shrink = (): void => {
    if (isBusy()) return;
    dropCaches?.();
    collectGarbage().catch(() => {});
  };
  return () => {
    timer ??= setTimeout(shrink, IDLE_MS).unref();
    timer.refresh();
  };
}

/** The session is inside the process and opens no port. Unlike `gc()`, this also shrinks the heap itself. */
async function collectGarbage(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Disconnecting from within the reply's callback would deadlock.
  setImmediate(() => session.disconnect());
}
