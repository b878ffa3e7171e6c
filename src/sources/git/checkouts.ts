import { posix } from 'node:path';
import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { Checkout } from '../../engine/interfaces/host.js';
import { overLimit } from '../../settings/limits.js';
import { type Mount, snapshotTree } from '../cache/tree.js';
import { addressOf } from '../network/address.js';
import type { FetchQueue } from '../network/fetch-queue.js';
import type { Session } from '../session/session.js';
import { checkSize } from '../session/sizes.js';
import { type Commit, fetchCommit } from './commits.js';
import { refusingPointers } from './lfs.js';
import { type GitUrl, submoduleUrl } from './url.js';

/** The repositories of one build, each with its submodules. */
export class Checkouts {
  private readonly commits = new Map<string, Promise<Commit>>();
  private readonly trees = new Map<string, Promise<FileTree>>();

  constructor(
    private readonly session: Session,
    private readonly queue: FetchQueue,
  ) {}

  /** Messages show the files of the build's `root` by their paths alone, and others with their repository. */
  async open(url: GitUrl, root: boolean): Promise<Checkout> {
    const repo = showUrl(url.repo);
    const commit = await this.commit(url.repo, url.ref || 'HEAD', url.timeoutSeconds);
    const withSubmodules = url.submodules && commit.notes.submodules.length > 0;
    const files = await remembered(this.trees, JSON.stringify([repo, commit.notes.id, withSubmodules]), async () => {
      const mounts = withSubmodules ? await this.mounts(url, commit) : [{ at: '.', snapshot: commit }];
      return refusingPointers(snapshotTree(mounts, root ? '' : `${repo}//`, this.session));
    });
    return { files, path: url.path || '.', repo, ref: url.ref, commit: commit.notes.id };
  }

  private commit(url: string, ref: string, seconds: number): Promise<Commit> {
    return remembered(this.commits, JSON.stringify([url, ref]), () =>
      this.queue(url, seconds, (signal) => fetchCommit(url, ref, seconds, this.session, signal)),
    );
  }

  /** Each submodule is fetched as a repository of its own, so the same rules and the same cache apply to it. */
  private async mounts({ repo, timeoutSeconds }: GitUrl, top: Commit): Promise<Mount[]> {
    const limits = this.session.options.operator;
    const mounts: Mount[] = [];
    let entries = 0;
    let bytes = 0;
    const mount = async (url: string, commit: Commit, at: string, depth: number): Promise<void> => {
      if (depth > limits['max-include-depth']) {
        throw overLimit('submodules nest too deeply', 'max-include-depth', limits['max-include-depth']);
      }
      entries += commit.items.length;
      for (const item of commit.items) bytes += item.kind === 'file' ? item.size : 0;
      checkSize(showUrl(repo), entries, bytes, limits);
      mounts.push({ at, snapshot: commit });
      const fetches = commit.notes.submodules.map(async (submodule) => {
        const inner = submoduleUrl(url, submodule.url);
        const path = posix.join(at, submodule.path);
        const found = await this.submodule(url, inner, submodule.commit, timeoutSeconds).catch((error) => {
          if (!(error instanceof KustardError)) throw error;
          const hint = error.hint ?? 'Add submodules=false to the URL if the build does not need it.';
          throw error.retold({ reason: `the submodule ${path} of ${showUrl(repo)}: ${error.reason}`, hint });
        });
        await mount(inner, found, path, depth + 1);
      });
      await Promise.all(fetches);
    };
    await mount(repo, top, '.', 0);
    return mounts;
  }

  private async submodule(parent: string, url: string, id: string, seconds: number): Promise<Commit> {
    if (addressOf(url).scheme === 'file' && addressOf(parent).scheme !== 'file') {
      throw new KustardError('a repository on a server cannot take a submodule from this disk');
    }
    return this.commit(url, id, seconds);
  }
}
