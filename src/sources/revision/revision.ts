import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { HostOptions } from '../session/options.js';
import { Session } from '../session/session.js';
import { type RevisionContents, readContents } from './contents.js';
import { gitIn, resolveRevision } from './git.js';
import { revisionTree } from './tree.js';

export interface FolderAtRevision {
  /** The whole repository as it was. */
  readonly files: FileTree;
  /** The id that the revision resolved to. */
  readonly commit: string;
  readonly contents: RevisionContents;
  /** Removes the copies. */
  close(): Promise<void>;
}

/** Opens the local repository that holds `folder` at a revision. Its working tree and index are not touched. */
export async function folderAtRevision(
  folder: string,
  revision: string,
  options: HostOptions,
): Promise<FolderAtRevision> {
  const session = new Session(options);
  try {
    return await session.serve(NOWHERE, async () => {
      let existing = resolve(folder);
      while (!existsSync(`${existing}/`)) existing = dirname(existing);
      const git = gitIn(existing, session, new KustardError('the folder is not in a git repository'));
      const root = (await git(['rev-parse', '--show-toplevel'])).replace(/\n$/, '');
      const commit = await resolveRevision(root, revision, session);
      const contents = await readContents(root, commit, session);
      return { files: revisionTree(contents), commit, contents, close: () => session.close() };
    });
  } catch (error) {
    await session.close();
    throw error;
  }
}
