import type { Place } from '../../diagnostics/place.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { OutOfReach } from '../application.js';
import { subtree } from './subtree.js';

/** A folder that stands for a git repository. */
export interface Repository {
  readonly url: string;
  /** A real path in the checkout, or files that lie elsewhere. */
  readonly root: string | FileTree;
  /** What `ARGOCD_APP_REVISION` holds. */
  readonly commit?: string | undefined;
  /** Its files at a tag or commit. It gives nothing for a branch, for which `root` stands. */
  readonly pinned?: ((revision: string, place: Place) => Promise<OpenRepository | undefined>) | undefined;
}

export interface OpenRepository {
  readonly files: FileTree;
  readonly commit: string;
}

const NO_COMMIT = '0'.repeat(40);

/** What all spellings of one repository's URL share, over HTTPS and SSH alike. */
export function repositoryKey(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(/^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d+(?=\/))?:?/, '$1/')
    .replace(/^(?:[^/:@]+@)?([^/:]+):/, '$1/')
    .replace(/\/+/g, '/')
    .replace(/(\.git)?\/?$/, '');
}

/** The first of `repositories` that has this URL wins. */
export function repositoryAt(repositories: readonly Repository[], url: string): Repository | undefined {
  const key = repositoryKey(url);
  return repositories.find((candidate) => repositoryKey(candidate.url) === key);
}

export async function openRepository(
  checkout: FileTree,
  repositories: readonly Repository[],
  { url, revision, place }: { readonly url: string; readonly revision: string; readonly place: Place },
): Promise<OpenRepository> {
  const repository = repositoryAt(repositories, url);
  if (!repository) {
    const hint = `Say which folder holds it: --repo ${showUrl(url)}=DIR`;
    throw new OutOfReach(`the repository ${showUrl(url)} is out of reach`, place, hint);
  }
  const { root, commit = NO_COMMIT, pinned } = repository;
  const files = typeof root === 'string' ? subtree(checkout, root) : root;
  return (await pinned?.(revision, place)) ?? { files, commit };
}
