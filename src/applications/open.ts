import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import { createParseCache } from '../sources/cache/parse-cache.js';
import type { HostOptions } from '../sources/host.js';
import { SharedLookUps } from '../sources/session/look-ups.js';
import { Session } from '../sources/session/session.js';
import { diskTree, wholeDisk } from '../sources/trees/disk.js';
import { memoryTree } from '../sources/trees/memory.js';
import { checkoutTop, LocalCheckout } from './repositories/local.js';
import type { Repository } from './repositories/repositories.js';
import { subtree } from './repositories/subtree.js';
import { steadyTree } from './steady-tree.js';
import { Workspace, type WorkspaceOptions } from './workspace.js';

/** Paths on disk, which may be relative to `cwd`. */
export interface Whereabouts {
  readonly cwd: string;
  /** The files and folders that define Applications. They need not exist, as one that a change has removed. */
  readonly paths: readonly string[];
  /** The file of cluster Secrets. */
  readonly clusters?: string | undefined;
  /** The folder that stands for each repository's URL. */
  readonly repos?: Readonly<Record<string, string>> | undefined;
}

export interface OpenWorkspace {
  readonly workspace: Workspace;
  /** As the workspace's files spell them. */
  readonly paths: readonly string[];
  /** The folder on disk that is the root of those files. */
  readonly root: string;
  close(): Promise<void>;
}

const CACHE_SIZE = 256 * 2 ** 20;

/** Opens the git checkout that holds the paths, or the whole disk if there is none. */
export async function openWorkspace(
  { cwd, paths: written, clusters, repos = {} }: Whereabouts,
  options: Omit<WorkspaceOptions, 'files' | 'repositories' | 'clusters'> & { readonly hostOptions: HostOptions },
): Promise<OpenWorkspace> {
  const disk = wholeDisk(cwd);
  const real = (path: string): string => realPath(posix.resolve(cwd, path));
  const top = checkoutTop(real(written[0] ?? '.'));
  const root = top ?? '/';
  const inCheckout = (path: string): string | undefined =>
    !top || `${path}/`.startsWith(`${top}/`) ? posix.relative(root, path) || '.' : undefined;
  const paths = written.map((path) => {
    const inside = inCheckout(real(path));
    if (!inside) throw new KustardError(`${path} is not in the same git checkout as ${written[0]}`);
    return inside;
  });

  const session = new Session(options.hostOptions);
  /** Without a URL, a checkout stands for its own remotes. */
  async function repositoriesIn(folder: string, url?: string): Promise<Repository[]> {
    const files = inCheckout(folder) ?? subtree(disk, folder.slice(1));
    if (url !== undefined && checkoutTop(folder) !== folder) return [{ url, root: files }];
    const local = new LocalCheckout(folder, session);
    const commit = (await local.commitOf('HEAD')) || undefined;
    const pinned: Repository['pinned'] = (revision, place) => local.pinned(revision, place, url !== undefined);
    return (url === undefined ? await local.remoteUrls() : [url]).map((one) => ({
      url: one,
      root: files,
      commit,
      pinned,
    }));
  }

  function clustersIn(path: string): WorkspaceOptions['clusters'] {
    const file = posix.resolve(cwd, path);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) throw new KustardError(`${path} is not a file`);
    // A pipe from kubectl keeps the credentials off the disk.
    if (!stats.isFile()) return { path: 'clusters', files: memoryTree({ clusters: readFileSync(file) }) };
    const inside = inCheckout(real(path));
    return inside ? { path: inside } : { path: real(path), files: disk };
  }

  try {
    const repositories: Repository[] = [];
    for (const [url, dir] of Object.entries(repos)) {
      if (!existsSync(real(dir)) || !statSync(real(dir)).isDirectory())
        throw new KustardError(`${dir} is not a folder`);
      repositories.push(...(await repositoriesIn(real(dir), url)));
    }
    if (top) repositories.push(...(await repositoriesIn(top)));
    const workspace = new Workspace({
      cache: createParseCache(CACHE_SIZE),
      ...options,
      hostOptions: { ...options.hostOptions, lookUps: new SharedLookUps() },
      files: steadyTree(top ? diskTree(top) : disk),
      repositories,
      clusters: clusters === undefined ? undefined : clustersIn(clusters),
    });
    return { workspace, paths, root, close: () => session.close() };
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** Without symlinks, as far as the path exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : posix.join(realPath(posix.dirname(path)), posix.basename(path));
}
