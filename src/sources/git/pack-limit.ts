import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { overLimit } from '../../settings/limits.js';
import type { Limits } from '../../settings/table.js';
import { stoppable } from '../system/stoppable.js';
import type { GitCall } from './run.js';

const POLL_MS = 100;

function folderSize(folder: string): number {
  try {
    const sizes = readdirSync(folder).map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
    return sizes.reduce((sum, size) => sum + size, 0);
  } catch {
    return 0;
  }
}

/** Stops a fetch that would fill the disk. Git has no limit on what a server sends, so the pack is watched as it grows. */
export function withinPackLimit<T>(
  name: string,
  call: GitCall,
  limits: Limits,
  fetch: (call: GitCall) => Promise<T>,
): Promise<T> {
  const limit = limits['max-archive-size'];
  return stoppable(call.signal, async (stopper) => {
    const check = (): void => {
      if (folderSize(join(call.cwd, '.git/objects/pack')) <= limit) return;
      stopper.abort(overLimit(`${name} is too large`, 'max-archive-size', limit));
    };

    const timer = setInterval(check, POLL_MS);
    try {
      // Otherwise git spreads a pack of few objects over many files.
      const result = await fetch({ ...call, signal: stopper.signal, config: [['fetch.unpackLimit', '1']] });
      check();
      stopper.signal.throwIfAborted();
      return result;
    } finally {
      clearInterval(timer);
    }
  });
}
