import { setMaxListeners } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE, type Place } from '../../diagnostics/place.js';
import { errorCode, systemReason } from '../system/errors.js';
import { discard, sweepLeftovers, temporaryPrefix } from '../system/leftovers.js';
import { SharedLookUps } from './look-ups.js';
import type { HostOptions } from './options.js';

/** What one build holds outside memory: scratch files, open files and running work. */
export class Session {
  /** Aborts when the caller gives up or the session closes. */
  readonly signal: AbortSignal;
  readonly processGroups: boolean;
  readonly lookUps: SharedLookUps;
  private readonly stopper = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private readonly cleanups: (() => unknown)[] = [];
  private readonly activities = new Map<object, string>();
  private readonly scratchFolders: string[] = [];

  constructor(readonly options: HostOptions) {
    this.processGroups = options.processGroups ?? !isMainThread;
    this.lookUps = options.lookUps ?? new SharedLookUps();
    this.signal = this.stopper.signal;
    setMaxListeners(0, this.signal);
    const outer = options.signal;
    const follow = (): void => this.stopper.abort(outer?.reason);
    if (outer?.aborted) follow();
    outer?.addEventListener('abort', follow);
    this.onClose(() => outer?.removeEventListener('abort', follow));
  }

  /** A new empty folder that lasts until the session closes. Discard it sooner if you can: a signal may end the process. */
  scratch(): string {
    this.signal.throwIfAborted();
    const parent = this.options.tempDir ?? (this.options.processEnv.TMPDIR || tmpdir());
    if (this.scratchFolders.length === 0) {
      mkdirSync(parent, { recursive: true });
      sweepLeftovers(parent);
    }
    const folder = realpathSync(mkdtempSync(join(parent, temporaryPrefix())));
    this.scratchFolders.push(folder);
    return folder;
  }

  onClose(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  /** Work that `close` waits for. */
  track<T>(work: Promise<T>): Promise<T> {
    const forget = (): boolean => this.running.delete(work);
    this.running.add(work);
    work.then(forget, forget);
    return work;
  }

  /** Runs what the entry at `place` asked for. Entries share fetches, so each gets an error of its own. */
  async serve<T>(place: Place, work: () => Promise<T>, remote?: string): Promise<T> {
    const { waitFor } = this.options;
    const tracked = (): Promise<T> => this.track(work());
    try {
      this.signal.throwIfAborted();
      return await (waitFor ? waitFor(tracked, remote) : tracked());
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof KustardError) {
        throw error.retold(error.place === NOWHERE ? { place } : {});
      }
      if (!/^E[A-Z0-9]+$/.test(errorCode(error))) throw error;
      throw new KustardError(`cannot use the temporary folder: ${systemReason(error)}`, place);
    }
  }

  /** Shows `label` as progress while `work` runs, with the details that it reports. */
  async showing<T>(label: string, work: (report: (detail: string) => void) => Promise<T>): Promise<T> {
    const key = {};
    const show = (text: string | undefined): void => {
      if (text === undefined) this.activities.delete(key);
      else this.activities.set(key, text);
      const [first = '', ...others] = this.activities.values();
      this.options.onProgress?.(others.length > 0 ? `${first} (and ${others.length} more)` : first);
    };
    show(label);
    try {
      return await work((detail) => this.activities.has(key) && show(`${label}: ${detail}`));
    } finally {
      show(undefined);
    }
  }

  async close(): Promise<void> {
    this.stopper.abort(new KustardError('the build has ended'));
    while (this.running.size > 0) await Promise.allSettled(this.running);
    await Promise.allSettled(this.cleanups.splice(0).map(async (cleanup) => cleanup()));
    this.scratchFolders.splice(0).forEach(discard);
  }
}
