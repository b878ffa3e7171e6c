import type { GitRemote } from './remote.js';
import type { GitCall } from './run.js';

export const FETCH = ['fetch', '--no-tags', '--no-recurse-submodules', '--no-auto-gc'];

const COMMIT_ID = /^[0-9a-f]{40}$/i;
const NO_BRANCH_OR_TAG = /^(HEAD$|refs\/(?!heads\/|tags\/)|pull\/|merge-requests\/)/;

/** The id of the commit that a ref names now, if the server lists it. Asking also proves the right to read. */
export async function lookUp(remote: GitRemote, ref: string, call: GitCall): Promise<string | undefined> {
  if (COMMIT_ID.test(ref)) {
    await remote.contact(['ls-remote', '--heads'], [], call);
    return ref;
  }
  const ids = await (NO_BRANCH_OR_TAG.test(ref) ? listOne : listBranchesAndTags)(remote, ref, call);
  // The names that `git fetch` tries, in its order.
  return [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`]
    .map((name) => ids.get(`${name}^{}`) ?? ids.get(name))
    .find(Boolean);
}

async function listBranchesAndTags(remote: GitRemote, ref: string, call: GitCall): Promise<Map<string, string>> {
  const { stdout } = await remote.contact(['ls-remote', '--heads', '--tags'], [ref, `${ref}^{}`], call);
  return new Map(Array.from(stdout.matchAll(/^(\w+)\t(.*)$/gm), ([, id = '', name = '']) => [name, id]));
}

/**
 * For any other ref, `ls-remote` makes the server list all that it has, with every pull request. `fetch` asks for the
 * one ref. With every ref excluded it downloads nothing, and its trace holds the server's answer.
 */
async function listOne(remote: GitRemote, ref: string, call: GitCall): Promise<Map<string, string>> {
  await remote.local(['init'], call);
  const { stderr } = await remote.contact(FETCH, [ref, '^HEAD', '^refs/*'], {
    ...call,
    env: { GIT_TRACE_PACKET: '2' },
  });
  const listed = stderr.matchAll(/packet: +(?:fetch|git)< ([0-9a-f]{40}) (\S+?)(?=\s|\\0)(?:.* peeled:(\w+))?/g);
  return new Map(Array.from(listed, ([, id = '', name = '', peeled]) => [name, peeled ?? id]));
}
