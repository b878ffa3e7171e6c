import { posix } from 'node:path';
import { findKustomizations, hasKustomization, isApp } from '../../applications/kustomizations.js';
import { steadyTree } from '../../applications/steady-tree.js';
import { substitutionVariables } from '../../argocd/variables.js';
import { compareText } from '../../collections/compare-text.js';
import { groupBy } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { looksRemote, type TreeFolder } from '../../engine/interfaces/host.js';
import { KUSTOMIZATION_NAMES } from '../../engine/kustomization/locate.js';
import { isWithin } from '../../engine/load/folder.js';
import { createHost, type OpenHost } from '../../sources/host.js';
import type { RevisionContents } from '../../sources/revision/contents.js';
import { diskAtRevision } from '../../sources/revision/tree.js';
import { SharedLookUps } from '../../sources/session/look-ups.js';
import { wholeDisk, wholeDiskPath } from '../../sources/trees/disk.js';
import type { AppDiff, DiffReport } from '../model.js';
import { ReachFinder } from '../reach.js';
import { type DiffRequest, exclusionTest } from '../request.js';
import { FolderComparer, type FolderJob, pathsOnDisk } from './comparer.js';
import type { Kustomize } from './kustomize.js';
import { compareAll } from './threads.js';

/** Compares the kustomizations that a request names. */
export async function diffFolders(
  request: DiffRequest,
  other: { readonly revision?: RevisionContents | undefined; readonly kustomize?: Kustomize | undefined },
): Promise<Pick<DiffReport, 'apps' | 'unaffected'>> {
  const { cwd, defaults, settings, affected = false, recursive = false } = request;
  const hostOptions = { ...request.hostOptions, lookUps: new SharedLookUps() };
  const setup = {
    ...other,
    affected,
    recursive,
    request: { defaults, settings, variables: substitutionVariables(request.env) },
  };
  const disk = steadyTree(wholeDisk(cwd));
  const host = createHost(hostOptions);
  try {
    const targets: TreeFolder[] = [];
    for (const path of request.paths) {
      targets.push(looksRemote(path) ? await openUrl(path, host) : { files: disk, path: wholeDiskPath(cwd, path) });
    }
    let [apps, count]: [AppDiff[], number] = [[], 0];
    for (const [files, named] of groupBy(targets, (target) => target.files)) {
      const folders = foldersIn(
        files,
        named.map(({ path }) => path),
        request,
        other.revision,
      );
      const jobs = jobsFor(files, folders, request, other.revision);
      const comparer = new FolderComparer(files, setup, hostOptions);
      apps = apps.concat(await compareAll(comparer, jobs, files === disk ? cwd : undefined));
      count += folders.length;
    }
    return { apps, unaffected: affected ? count - apps.length : undefined };
  } finally {
    await host.close();
  }
}

async function openUrl(url: string, host: OpenHost): Promise<TreeFolder> {
  const opened = await host.openRoot(url);
  if (opened instanceof Uint8Array)
    throw new KustardError(`${showUrl(url)} is a file, not a folder in a git repository`);
  return opened;
}

/** Those of the working tree, and those that the change has removed. */
function foldersIn(
  files: FileTree,
  named: readonly string[],
  request: DiffRequest,
  revision?: RevisionContents,
): string[] {
  const past = revision && diskAtRevision(files, revision);
  const changed = revision ? pathsOnDisk(revision, revision.changed) : [];
  // Only a folder whose kustomization was changed can have stopped being an app.
  const former = changed.filter((path) => KUSTOMIZATION_NAMES.includes(posix.basename(path))).map(posix.dirname);

  const folders = named.flatMap((path) => {
    const found = [files, past].map((tree) => tree?.find(path)).find((entry) => entry?.kind === 'folder');
    const real = found?.path ?? path;
    if (revision && !isWithin(real, revision.root.slice(1) || '.'))
      throw new KustardError(`${files.show(path)} is not in the git repository of ${request.paths[0]}`);
    if (!request.recursive) {
      if (past && !hasKustomization(files, path) && !hasKustomization(past, path))
        throw new KustardError(
          `${files.show(path)} has no kustomization, now or at ${request.from}`,
          NOWHERE,
          '--recursive covers those below it.',
        );
      return path;
    }
    const gone = former.filter((folder) => past && isWithin(folder, real) && isApp(past, folder));
    const below = [
      ...findKustomizations(files, path),
      ...gone.map((folder) => posix.relative(`/${real}`, `/${folder}`)),
    ];
    if (!below.length) throw new KustardError(`there is no kustomization in or below ${files.show(path)}`);
    return below.map((folder) => posix.join(path, folder));
  });

  const isExcluded = exclusionTest(request.exclude);
  return [...new Set(folders)]
    .filter((path) => !request.exclude?.length || !isExcluded(files.show(path)))
    .sort(compareText);
}

/** With `affected`, only for the folders that the change may reach. */
function jobsFor(
  files: FileTree,
  folders: readonly string[],
  { affected, hostOptions }: DiffRequest,
  revision?: RevisionContents,
): FolderJob[] {
  if (!affected || !revision) return folders.map((path) => ({ path, isNearChange: false }));
  const [changed, symlinks] = [pathsOnDisk(revision, revision.changed), pathsOnDisk(revision, revision.symlinks)];
  const reach = new ReachFinder(files, changed, symlinks, hostOptions.operator['enable-alpha-plugins']);
  return folders.flatMap((path) => (reach.of(path) === 'no' ? [] : { path, isNearChange: reach.of(path) === 'near' }));
}
