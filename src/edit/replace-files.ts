import { accessSync, chmodSync, chownSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import { systemReason } from '../sources/system/errors.js';

/** Writes all files under other names first, so that a full disk leaves the old ones as they were. */
export function replaceFiles(files: readonly (readonly [path: string, contents: string | Uint8Array])[]): void {
  const drafts = files.map(([path], index) => join(dirname(path), `.kustard-${process.pid}-${index}`));
  try {
    files.forEach(([path, contents], index) => {
      writing(path, () => writeDraft(drafts[index] as string, path, contents));
    });
    files.forEach(([path], index) => {
      writing(path, () => renameSync(drafts[index] as string, path));
    });
  } catch (error) {
    for (const draft of drafts) rmSync(draft, { force: true });
    throw error;
  }
}

/** The draft gets the old file's mode, and its owner when root writes it. */
function writeDraft(draft: string, path: string, contents: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old) accessSync(path, constants.W_OK);
  writeFileSync(draft, contents, { flag: 'wx', mode: old ? 0o600 : 0o666 });
  if (!old) return;
  chmodSync(draft, old.mode & 0o777);
  if (process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
}

export function writing<T>(path: string, act: () => T): T {
  try {
    return act();
  } catch (error) {
    throw new KustardError(`cannot write ${path}: ${systemReason(error)}`);
  }
}
