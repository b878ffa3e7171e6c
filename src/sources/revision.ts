import type { FileTree } from '../build/files.js';
import { KustardError } from '../yaml/error.js';
import type { HostOptions } from './session.js';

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
  _folder: string,
  _revision: string,
  _options: HostOptions,
): Promise<FolderAtRevision> {
  throw new KustardError('revisions are not supported yet');
}
