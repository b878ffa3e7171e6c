import { showUrl } from '../../diagnostics/show-url.js';
import type { Snapshot } from '../cache/snapshot.js';
import { cacheKey, SnapshotStore } from '../cache/store.js';
import type { Session } from '../session/session.js';
import { discard } from '../system/leftovers.js';
import { type Git, listCommit, type Submodule, submodulesOf } from './contents.js';
import { FETCH, lookUp } from './look-up.js';
import { withinPackLimit } from './pack-limit.js';
import { GitRemote } from './remote.js';
import { type GitCall, GitFailed } from './run.js';

/** One commit's files, without those of its submodules. */
export type Commit = Snapshot<{ readonly id: string; readonly submodules: readonly Submodule[] }>;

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
  const { lookUps, options } = session;
  const shown = showUrl(url);
  const remote = new GitRemote(url, timeoutSeconds, session);
  const store = new SnapshotStore(session);
  // With ssh the user stays in the key: a relative path starts from that user's home.
  const keyOf = (id: string): string => cacheKey('commit', showUrl(remote.location), id.toLowerCase());
  const cwd = session.scratch();
  try {
    return await session.showing(`Fetching ${shown}`, async (onProgress) => {
      const call = { cwd, signal };
      const expected = await lookUps.run(shown, timeoutSeconds, signal, () => lookUp(remote, ref, call));
      const cached = (): Commit | undefined => (expected === undefined ? undefined : store.get(keyOf(expected)));
      const fetch = async (): Promise<Commit> => {
        // What is left to do once the server has answered does not count against its time.
        const git: Git = (args) => remote.local(args, { cwd, signal: session.signal });
        await git(['init']);
        const fetched = await withinPackLimit(shown, call, options.operator, (bounded) =>
          download(remote, ref, { ...bounded, onProgress }),
        );
        const id = (await git(['rev-parse', '--verify', `${fetched}^{commit}`])).trim();
        const submodules = await submodulesOf(git, id, await listCommit(git, id, shown, options.operator));
        await git(['checkout', '--detach', '--no-recurse-submodules', id]);
        return store.put(keyOf(id), cwd, { id, submodules });
      };
      // After a push many builds want the same new commit. One fetches it, and the others find it in the cache.
      const commitKey = `${shown} ${expected ?? ref}`;
      return cached() ?? lookUps.run(commitKey, timeoutSeconds, session.signal, async () => cached() ?? fetch());
    });
  } catch (error) {
    throw remote.explain(error, ref);
  } finally {
    discard(cwd);
  }
}

/** Fetches a ref, and gives a name for what came. */
async function download(remote: GitRemote, ref: string, call: GitCall): Promise<string> {
  try {
    await remote.contact([...FETCH, '--progress', '--depth=1'], [ref], call);
    return 'FETCH_HEAD';
  } catch (error) {
    if (!(error instanceof GitFailed && error.stderr.includes('unadvertised object'))) throw error;
    // An older server hands out a commit only as part of a branch or tag.
    await remote.contact(
      [...FETCH, '--progress'],
      ['refs/heads/*:refs/remotes/heads/*', 'refs/tags/*:refs/remotes/tags/*'],
      call,
    );
    return ref;
  }
}
