import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { programError } from '../../secrets/program-errors.js';
import { type Git, listCommit } from '../git/contents.js';
import { GitFailed, runGit } from '../git/run.js';
import type { HostOptions } from '../session/options.js';
import { Session } from '../session/session.js';
import { diskTree } from '../trees/disk.js';

export interface FolderAtRevision {
  /** The whole repository as it was. */
  readonly files: FileTree;
  /** The folder's path in `files`. It may not have existed then. */
  readonly path: string;
  /** Removes the copy. */
  close(): Promise<void>;
}

/** Copies out the local repository that holds `folder`, at a revision. Its working tree and index are not touched. */
export async function folderAtRevision(
  folder: string,
  revision: string,
  options: HostOptions,
): Promise<FolderAtRevision> {
  const session = new Session(options);
  try {
    return await session.serve(NOWHERE, async () => {
      let existing = resolve(folder);
      while (!existsSync(existing)) existing = dirname(existing);
      const top = await gitIn(
        existing,
        session,
        'the folder is not in a git repository',
      )(['rev-parse', '--show-toplevel']);
      const repository = top.replace(/\n$/, '');
      const copy = session.scratch();
      await copyOut(repository, revision, copy, session);
      const path = join(relative(repository, realpathSync(existing)), relative(existing, resolve(folder)));
      return { files: diskTree(copy), path, close: () => session.close() };
    });
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** Git with an index of its own. */
function gitIn(cwd: string, session: Session, failure: string): Git {
  const env = { GIT_INDEX_FILE: join(session.scratch(), 'index') };
  const config = ['core.splitIndex', 'core.sparseCheckout', 'core.fsmonitor'].map((key) => [key, 'false'] as const);
  return (args) =>
    runGit(args, { cwd, env, config, signal: session.signal }, session).catch((error) => {
      if (!(error instanceof GitFailed)) throw error;
      const said = programError(error.stderr, []);
      throw new KustardError(said ? `${failure}:\n${said}` : failure);
    });
}

async function copyOut(repository: string, revision: string, target: string, session: Session): Promise<void> {
  const shown = `the revision ${JSON.stringify(revision)}`;
  if (/^[-^]|\0/.test(revision)) throw new KustardError(`${shown} is not valid`);
  const git = gitIn(repository, session, `git cannot read ${shown}`);
  // In two steps, because a suffix would become part of a search such as `:/fix`.
  const object = (await git(['rev-parse', '--verify', '--quiet', revision])).trim();
  const tree = (await git(['rev-parse', '--verify', `${object}^{tree}`])).trim();
  const links = await listCommit(git, tree, shown, session.options.operator);
  await git(['read-tree', tree]);
  await git(['checkout-index', '--all', `--prefix=${target}/`]);
  // A submodule that was never initialised is an empty folder in the working tree too.
  for (const { path, commit } of links.filter((link) => existsSync(join(repository, link.path, '.git')))) {
    mkdirSync(join(target, path), { recursive: true });
    await copyOut(join(repository, path), commit, join(target, path), session);
  }
}
