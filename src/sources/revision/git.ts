import { KustardError } from '../../diagnostics/error.js';
import { programError } from '../../secrets/program-errors.js';
import type { Git } from '../git/contents.js';
import { GitFailed, runGit } from '../git/run.js';
import type { Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';
import { pathFromBytes } from '../trees/names.js';

const CONFIG = Object.entries({
  'core.splitIndex': 'false',
  'core.sparseCheckout': 'false',
  'core.fsmonitor': 'false',
  'core.quotePath': 'true',
});
const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Git in a local repository. When it fails, `failure` is told with git's own words. */
export function gitIn(cwd: string, session: Session, failure: KustardError, env: Variables = {}): Git {
  return (args) =>
    runGit(args, { cwd, env, config: CONFIG, signal: session.signal }, session).catch((error) => {
      if (!(error instanceof GitFailed)) throw error;
      const said = programError(error.stderr, []);
      throw failure.retold({ reason: said ? `${failure.reason}:\n${said}` : failure.reason });
    });
}

/** A path that git printed. It puts any unusual one in C's quotes, which keep bytes that are not UTF-8. */
export function pathIn(printed: string): string {
  const character = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  const path = printed[0] === '"' ? pathFromBytes(printed.slice(1, -1).replace(/\\(\d{3}|.)/g, character)) : printed;
  return path.endsWith('/') ? path.slice(0, -1) : path;
}

export function unreadable(revision: string, hint?: string): KustardError {
  return new KustardError(`git cannot read the revision ${JSON.stringify(revision)}`, undefined, hint);
}

/** The id of what a revision names. As in `git diff`, `main...` is the commit at which HEAD left main. */
export async function resolveRevision(root: string, revision: string, session: Session): Promise<string> {
  const ends = /^([^:]*?)\.\.\.([^:]*)$/.exec(revision)?.slice(1);
  if ((ends ?? [revision]).some((end) => /^[-^]|\0/.test(end)))
    throw new KustardError(`the revision ${JSON.stringify(revision)} is not valid`);
  const hint = `A shallow clone may lack ${ends ? 'the merge base' : 'it'}: fetch the branch with its history.`;
  const args = ends ? ['merge-base', ...ends.map((end) => end || 'HEAD')] : ['rev-parse', '--verify', '-q', revision];
  return (await gitIn(root, session, unreadable(revision, hint))(args)).trim();
}
