/** Git checkouts on a person's disk. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE, type Place } from '../../diagnostics/place.js';
import { programError } from '../../secrets/program-errors.js';
import { GitFailed, runGit } from '../../sources/git/run.js';
import { folderAtRevision } from '../../sources/revision/revision.js';
import type { Session } from '../../sources/session/session.js';
import { OutOfReach } from '../application.js';
import type { OpenRepository } from './repositories.js';

/** A commit's id, a version, or a range of versions. */
const LOOKS_PINNED = /^[\da-f]{7,64}$|^refs\/tags\/|^v?\d+\.\d+\.\d|[*<>=~^]/;

/** The top of the git checkout that holds a path. */
export function checkoutTop(path: string): string | undefined {
  if (existsSync(join(path, '.git'))) return path;
  return dirname(path) === path ? undefined : checkoutTop(dirname(path));
}

export class LocalCheckout {
  readonly #commits = new Map<string, Promise<string>>();
  readonly #copies = new Map<string, Promise<OpenRepository>>();

  constructor(
    private readonly top: string,
    private readonly session: Session,
  ) {}

  async remoteUrls(): Promise<string[]> {
    const lines = await this.#git(['remote', '--verbose']);
    return Array.from(lines.matchAll(/\t(.*) \((?:fetch|push)\)/g), ([, url]) => url as string);
  }

  /** Empty if the revision names no commit. */
  commitOf(revision: string): Promise<string> {
    return remembered(this.#commits, revision, () =>
      this.#git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]),
    );
  }

  /**
   * A change to the working tree does not reach an Application that is pinned to a tag or a commit, so that one is read
   * from history. Where history lacks it, only a `trusted` folder may stand in.
   */
  async pinned(revision: string, place: Place, trusted: boolean): Promise<OpenRepository | undefined> {
    if (revision === '' || revision === 'HEAD') return undefined;
    const isId = /^[\da-f]{7,64}$/.test(revision);
    const commit = await this.commitOf(isId ? revision : `refs/tags/${revision.replace(/^refs\/tags\//, '')}`);
    if (commit) return remembered(this.#copies, commit, () => this.#copyOut(commit));
    if (trusted || !LOOKS_PINNED.test(revision)) return undefined;
    const hint = 'Fetch it, or let a folder stand for every revision with --repo URL=DIR.';
    throw new OutOfReach(`the checkout has no tag or commit ${JSON.stringify(revision)}`, place, hint);
  }

  async #copyOut(commit: string): Promise<OpenRepository> {
    const copy = await folderAtRevision(this.top, commit, this.session.options);
    this.session.onClose(() => copy.close());
    return { files: copy.files, commit };
  }

  #git(args: readonly string[]): Promise<string> {
    const { session, top } = this;
    return session.serve(NOWHERE, async () => {
      try {
        return (await runGit(args, { cwd: top, signal: session.signal }, session)).trim();
      } catch (error) {
        if (!(error instanceof GitFailed)) throw error;
        if (args.includes('--quiet')) return '';
        throw new KustardError(`git cannot read ${top}:\n${programError(error.stderr, [])}`);
      }
    });
  }
}
