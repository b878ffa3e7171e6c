/** Runs `work` with a controller of its own, which also aborts with `outer`. Once aborted, work fails for that reason. */
export async function stoppable<T>(outer: AbortSignal, work: (stopper: AbortController) => Promise<T>): Promise<T> {
  outer.throwIfAborted();
  const stopper = new AbortController();
  const follow = (): void => stopper.abort(outer.reason);
  outer.addEventListener('abort', follow);
  try {
    return await work(stopper);
  } catch (error) {
    stopper.signal.throwIfAborted();
    throw error;
  } finally {
    outer.removeEventListener('abort', follow);
  }
}
