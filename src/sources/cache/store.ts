import { createHash, randomUUID } from 'node:crypto';
import { closeSync, copyFileSync, lstatSync, mkdirSync, readdirSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { HostOptions } from '../session/options.js';
import type { Session } from '../session/session.js';
import { discard, sweepLeftovers, temporaryPrefix } from '../system/leftovers.js';
import { readSnapshot, type Snapshot, writeSnapshot } from './snapshot.js';

/** A new format takes a new folder, so that two releases can share a cache. */
const FORMAT = 'snapshots-1';

function cacheFolder({ operator, processEnv: { XDG_CACHE_HOME, HOME } }: HostOptions): string | undefined {
  if (operator['cache-dir']) return join(operator['cache-dir'], FORMAT);
  const parent = XDG_CACHE_HOME || (HOME && join(HOME, '.cache'));
  return parent ? join(parent, 'kustard', FORMAT) : undefined;
}

export function cacheKey(...parts: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/**
 * Keeps fetched folders between builds. Processes share it without locks: an entry is renamed into place whole.
 * A cache that is full, read-only or damaged only makes builds slower.
 */
export class SnapshotStore {
  private readonly folder: string | undefined;

  constructor(private readonly session: Session) {
    this.folder = cacheFolder(session.options);
  }

  get<Notes>(key: string): Snapshot<Notes> | undefined {
    if (!this.folder) return undefined;
    const file = join(this.folder, key);
    const snapshot = readSnapshot<Notes>(file, key);
    if (!snapshot) return undefined;
    try {
      utimesSync(file, new Date(), new Date());
    } catch {
      // Nothing is evicted from a read-only cache, so the time of last use does not matter.
    }
    return this.held(snapshot);
  }

  /** Packs `source`, and keeps it for later builds if there is a key. */
  put<Notes>(key: string | undefined, source: string, notes: Notes): Snapshot<Notes> {
    const scratch = this.session.scratch();
    const file = join(scratch, 'snapshot');
    const snapshot = this.held(writeSnapshot(source, notes, key ?? '', file));
    if (key && this.folder) this.keep(file, this.folder, key);
    discard(scratch);
    return snapshot;
  }

  private held<Notes>(snapshot: Snapshot<Notes>): Snapshot<Notes> {
    this.session.onClose(() => closeSync(snapshot.descriptor));
    return snapshot;
  }

  private keep(file: string, folder: string, key: string): void {
    const limit = this.session.options.operator['max-cache-size'];
    const partial = join(folder, temporaryPrefix() + randomUUID());
    try {
      const { size } = statSync(file);
      if (size > limit) return;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      sweepLeftovers(folder);
      discard(join(folder, key));
      evict(folder, limit - size);
      copyFileSync(file, partial);
      renameSync(partial, join(folder, key));
      // Another process may have added an entry meanwhile.
      evict(folder, limit);
    } catch {
      discard(partial);
    }
  }
}

/** Removes the least recently used entries until the rest fit in `room`. */
function evict(folder: string, room: number): void {
  const entries = readdirSync(folder)
    .filter((name) => /^[0-9a-f]{64}$/.test(name))
    .flatMap((name) => {
      const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
      return stats ? [{ name, size: stats.size, used: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.used - a.used);
  let total = 0;
  for (const { name, size } of entries) {
    total += size;
    if (total > room) discard(join(folder, name));
  }
}
