import { posix } from 'node:path';
import type { Command } from 'commander';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { build } from '../../engine/build.js';
import { looksRemote } from '../../engine/interfaces/host.js';
import type { BuildResult, BuiltObject } from '../../engine/interfaces/request.js';
import { type Comparison, compareBuilds, compareWithKustomize } from '../../report/compare.js';
import { type AppDiff, type DiffFormat, showDiff, statusOf } from '../../report/diff.js';
import { findKustomizations, hasKustomization } from '../../report/kustomizations.js';
import type { AppSettings } from '../../settings/table.js';
import { createParseCache } from '../../sources/cache/parse-cache.js';
import { readSettings, type Settings } from '../options/settings.js';
import { type Session, withHost, withSession } from '../session/host.js';
import { openTarget, requestOf, type Target } from '../session/target.js';
import { type ColorChoice, useColor } from '../terminal/color.js';
import { showFailure } from '../terminal/failure.js';
import { print } from '../terminal/output.js';
import { showProgress } from '../terminal/progress.js';
import { tellWarnings } from '../terminal/warnings.js';

interface DiffFlags {
  readonly from?: string;
  readonly recursive?: boolean;
  readonly format: DiffFormat;
  readonly color: ColorChoice;
}

const CACHE_SIZE = 256 * 2 ** 20;

export async function runDiff(dir: string, command: Command): Promise<void> {
  const flags = command.opts<DiffFlags>();
  const settings = await readSettings(command);
  const apps = await withSession(settings, (session) =>
    withHost(session, async ({ remotes }) => {
      const now = await openTarget(dir, remotes);
      if (flags.from === undefined) return compareAll(now, undefined, flags, settings, session);
      if (looksRemote(dir)) throw new KustardError(`--from needs a folder in a working tree, not ${showUrl(dir)}`);
      const { folderAtRevision } = await import('../../sources/revision/revision.js');
      const then = await folderAtRevision(posix.resolve(dir), flags.from, session);
      return compareAll(now, then, flags, settings, session).finally(() => then.close());
    }),
  );
  tellWarnings(settings.notices);
  await print(showDiff({ from: flags.from, apps }, flags.format, useColor(flags.color)));
  const statuses = apps.map(statusOf);
  process.exitCode = statuses.includes('failed') ? 2 : Number(statuses.includes('different'));
}

async function compareAll(
  now: Target,
  then: Target | undefined,
  { from, recursive }: DiffFlags,
  settings: Settings,
  session: Session,
): Promise<AppDiff[]> {
  const request = { ...requestOf(settings), cache: createParseCache(CACHE_SIZE), signal: session.signal, trace: true };
  const inside = ({ files, path }: Target, folder: string): Target => ({ files, path: posix.join(path, folder) });

  // One host for each app: its builds see the same remote commits, and its scratch files go when it is done.
  const compare = (folder: string): Promise<Comparison> =>
    withHost(session, async (host) => {
      const run = (target: Target, more?: Partial<AppSettings>): Promise<BuildResult> =>
        build({ ...request, ...target, host, settings: { ...request.settings, ...more } });
      const current = inside(now, folder);
      if (!then) return compareWithKustomize((more) => run(current, more));
      const old = inside(then, folder);
      const existed = hasKustomization(old.files, old.path);
      const gone = existed && !hasKustomization(current.files, current.path);
      const after = gone ? [] : (await run(current)).objects;
      return compareBuilds(existed ? await objectsAt(from as string, run(old)) : [], after);
    });

  const shown = (folder: string): string => now.files.show(posix.join(now.path, folder));
  if (!recursive) return [{ path: shown('.'), ...(await compare('.')) }];

  const found = [now, ...(then ? [then] : [])].flatMap(({ files, path }) => findKustomizations(files, path));
  const folders = [...new Set(found)].sort();
  if (!folders.length) throw new KustardError(`there is no kustomization in or below ${shown('.')}`);
  const apps: AppDiff[] = [];
  for (const folder of folders) {
    const path = shown(folder);
    showProgress(`[${apps.length + 1}/${folders.length}] ${path}`);
    try {
      apps.push({ path, ...(await compare(folder)) });
    } catch (error) {
      if (!(error instanceof KustardError)) throw error;
      apps.push({ path, objects: [], kept: [], error: showFailure(error) });
    }
    // Lets a signal be delivered.
    await new Promise(setImmediate);
    session.signal.throwIfAborted();
  }
  return apps;
}

/** An error must say that its lines are the revision's, not the working tree's. */
async function objectsAt(revision: string, building: Promise<BuildResult>): Promise<readonly BuiltObject[]> {
  try {
    return (await building).objects;
  } catch (error) {
    if (!(error instanceof KustardError)) throw error;
    const labelled = error.retold({ reason: `at ${revision}: ${error.reason}` });
    labelled.chain.push(...error.chain);
    throw labelled;
  }
}
