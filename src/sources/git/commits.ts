import { showUrl } from '../../diagnostics/show-url.js';
import type { Snapshot } from '../cache/snapshot.js';
import { cacheKey, SnapshotStore } from '../cache/store.js';
import type { Session } from '../session/session.js';
import { discard } from '../system/leftovers.js';
import { type Git, listCommit, type Submodule, submodulesOf } from './contents.js';
import { withinPackLimit } from './pack-limit.js';
import { GitRemote } from './remote.js';
import { type GitCall, GitFailed } from './run.js';

/** One commit's files, without those of its submodules. */
export type Commit = Snapshot<{ readonly id: string; readonly submodules: readonly Submodule[] }>;

const COMMIT_ID = /^[0-9a-f]{40}$/i;
const FETCH = ['fetch', '--progress', '--no-tags', '--no-recurse-submodules', '--no-auto-gc'];

/** The names that `git fetch` tries for a ref, in its order. */
function fullNames(ref: string): string[] {
  return [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`];
}

/**
 * The commit that a ref names now, from the cache or by a shallow fetch. The server is asked every time: that shows a
 * moved branch, and it proves that this request may read what another one put in the cache.
 */
export async function fetchCommit(
  url: string,
  ref: string,
  timeoutSeconds: number,
  session: Session,
  signal: AbortSignal,
): Promise<Commit> {
  const remote = new GitRemote(url, timeoutSeconds, session);
  const store = new SnapshotStore(session);
  // With ssh the user stays in the key: a relative path starts from that user's home.
  const keyOf = (id: string): string => cacheKey('git', showUrl(remote.location), id.toLowerCase());
  const cwd = session.scratch();
  try {
    return await session.showing(`Fetching ${showUrl(url)}`, async (onProgress) => {
      const call = { cwd, signal };
      const expected = await resolveRef(remote, ref, call);
      const cached: Commit | undefined = expected === undefined ? undefined : store.get(keyOf(expected));
      if (cached) return cached;

      // What is left to do once the server has answered does not count against its time.
      const git: Git = (args) => remote.local(args, { cwd, signal: session.signal });
      await git(['init']);
      const fetched = await withinPackLimit(showUrl(url), call, session.options.operator, (bounded) =>
        download(remote, ref, { ...bounded, onProgress }),
      );
      const id = (await git(['rev-parse', '--verify', `${fetched}^{commit}`])).trim();
      const links = await listCommit(git, id, showUrl(url), session.options.operator);
      const submodules = await submodulesOf(git, id, links);
      await git(['checkout', '--detach', '--no-recurse-submodules', id]);
      return store.put(keyOf(id), cwd, { id, submodules });
    });
  } catch (error) {
    throw remote.explain(error, ref);
  } finally {
    discard(cwd);
  }
}

async function resolveRef(remote: GitRemote, ref: string, call: GitCall): Promise<string | undefined> {
  if (COMMIT_ID.test(ref)) {
    await remote.contact(['ls-remote', '--heads'], [], call);
    return ref;
  }
  // Without the filter a server lists every pull request too.
  const filter = /^(HEAD$|refs\/(?!heads\/|tags\/)|pull\/|merge-requests\/)/.test(ref) ? [] : ['--heads', '--tags'];
  const listing = await remote.contact(['ls-remote', ...filter], [ref, `${ref}^{}`], call);
  const ids = new Map([...listing.matchAll(/^(\w+)\t(.*)$/gm)].map(([, id, name]) => [name, id]));
  return fullNames(ref)
    .map((name) => ids.get(`${name}^{}`) ?? ids.get(name))
    .find(Boolean);
}

/** Fetches a ref, and gives a name for what came. */
async function download(remote: GitRemote, ref: string, call: GitCall): Promise<string> {
  try {
    await remote.contact([...FETCH, '--depth=1'], [ref], call);
    return 'FETCH_HEAD';
  } catch (error) {
    if (!(error instanceof GitFailed && error.stderr.includes('unadvertised object'))) throw error;
    // An older server hands out a commit only as part of a branch or tag.
    await remote.contact(FETCH, ['refs/heads/*:refs/remotes/heads/*', 'refs/tags/*:refs/remotes/tags/*'], call);
    return ref;
  }
}
