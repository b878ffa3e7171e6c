import { lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from './errors.js';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Containers may share a folder, and a process id means something only in its own namespace. */
function pidNamespace(): string {
  try {
    return readlinkSync('/proc/self/ns/pid').replace(/\D/g, '');
  } catch {
    return '0';
  }
}

/** How the names of this process's temporary files start, so that another can tell when they are abandoned. */
export function temporaryPrefix(): string {
  return `kustard-tmp-${pidNamespace()}-${process.pid}-`;
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** Removes a file or folder if that is possible. */
export function discard(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  } catch {
    // A later sweep tries again.
  }
}

/** Removes the temporary files that killed processes left in a folder. */
export function sweepLeftovers(folder: string): void {
  const namespace = pidNamespace();
  try {
    for (const name of readdirSync(folder)) {
      const owner = /^kustard-tmp-(\d+)-(\d+)-/.exec(name);
      const stats = owner && lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (!stats || stats.uid !== process.getuid?.()) continue;
      const ended = owner[1] === namespace && hasEnded(Number(owner[2]));
      if (ended || Date.now() - stats.mtimeMs > DAY_MS) discard(join(folder, name));
    }
  } catch {
    // A folder that cannot be listed may still be written to.
  }
}
