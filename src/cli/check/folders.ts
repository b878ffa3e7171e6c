import { posix, resolve } from 'node:path';
import { Inputs } from '../../applications/inputs/inputs.js';
import { findKustomizations } from '../../applications/kustomizations.js';
import { type Build, checkBuilds } from '../../check/check.js';
import { withoutMendedWarnings } from '../../check/findings/bases.js';
import { notBuilt } from '../../check/findings/failure.js';
import type { AppFindings } from '../../check/findings/finding.js';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { build } from '../../engine/build.js';
import { looksRemote } from '../../engine/interfaces/host.js';
import type { ParseCache } from '../../engine/interfaces/request.js';
import { KUSTOMIZATION_NAMES } from '../../engine/kustomization/locate.js';
import { createParseCache } from '../../sources/cache/parse-cache.js';
import { withHost } from '../session/host.js';
import { openTarget, requestOf, type Target } from '../session/target.js';
import { showProgress } from '../terminal/progress.js';
import { atRevision, type CheckRun, type Sides } from './check-run.js';
import { type Told, tellOnce } from './tell.js';

const CACHE_SIZE = 256 * 2 ** 20;

function foldersOf(targets: readonly Target[], { flags }: CheckRun): Target[] {
  const all = targets.flatMap(({ files, path }) => {
    const inner = flags.recursive ? findKustomizations(files, path) : ['.'];
    if (inner.length === 0) throw new KustardError(`there is no kustomization in or below ${files.show(path)}`);
    return inner.map((folder) => ({ files, path: posix.join(path, folder) }));
  });
  return [...new Map(all.map((target) => [target.files.show(target.path), target])).values()];
}

/** The folders of the other kustomizations that a build has read. */
function basesOf({ files, path }: Target, inputs: Inputs): string[] {
  const own = files.find(path);
  return inputs
    .files()
    .filter((file) => KUSTOMIZATION_NAMES.includes(posix.basename(file)))
    .map(posix.dirname)
    .filter((folder) => 'path' in own && folder !== own.path)
    .map((folder) => files.show(folder));
}

async function checkAll(
  folders: readonly Target[],
  run: CheckRun,
  cache: ParseCache | undefined,
  told: Told[] = [],
): Promise<AppFindings[]> {
  const { session } = run;
  const request = {
    ...requestOf(run.settings),
    cache,
    signal: session.signal,
    encryptedFiles: 'placeholders',
  } as const;
  const [builds, failures]: [Build[], AppFindings[]] = [[], []];
  const bases = new Set<string>();
  for (const [index, { files, path }] of folders.entries()) {
    const app = files.show(path);
    if (folders.length > 1) showProgress(`[${index + 1}/${folders.length}] ${app}`);
    try {
      const inputs = new Inputs(files);
      const { objects, warnings } = await withHost(session, (host) =>
        build({ ...request, files: inputs.tree, path, host }),
      );
      builds.push({ app, objects });
      if (run.flags.recursive) for (const base of basesOf({ files, path }, inputs)) bases.add(base);
      told.push(...warnings);
    } catch (error) {
      if (!(error instanceof KustardError)) throw error;
      failures.push(notBuilt(app, error));
      told.push(error);
    }
    // Lets a signal be delivered.
    await new Promise(setImmediate);
    session.signal.throwIfAborted();
  }
  showProgress('');
  return [...failures, ...withoutMendedWarnings(checkBuilds(builds, run.options), bases)];
}

export function checkFolders(given: readonly string[], run: CheckRun): Promise<Sides> {
  const dirs = given.length > 0 ? given : ['.'];
  const remote = run.flags.from === undefined ? undefined : dirs.find(looksRemote);
  if (remote) throw new KustardError(`--from needs a folder in a working tree, not ${showUrl(remote)}`);
  return withHost(run.session, async (host) => {
    const targets: Target[] = [];
    for (const dir of dirs) targets.push(await openTarget(dir, host));
    const folders = foldersOf(targets, run);
    const cache = folders.length > 1 || run.flags.from ? createParseCache(CACHE_SIZE) : undefined;
    const told: Told[] = [];
    const now = await checkAll(folders, run, cache, told);
    const before = await atRevision(resolve(dirs[0] as string), run, async ({ contents }) => {
      if (now.every(({ findings }) => findings.length === 0)) return [];
      const { diskAtRevision } = await import('../../sources/revision/tree.js');
      const files = diskAtRevision((folders[0] as Target).files, contents);
      // A folder that never existed is no old finding.
      const existing = folders.filter(({ path }) => files.find(path).kind === 'folder');
      return checkAll(
        existing.map(({ path }) => ({ files, path })),
        run,
        cache,
      );
    });
    tellOnce(told);
    return { now, before };
  });
}
