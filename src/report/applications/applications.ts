import { type Application, specText } from '../../applications/application.js';
import { chooseApplications, findApplications, requireApplications } from '../../applications/find.js';
import { openWorkspace } from '../../applications/open.js';
import type { Workspace } from '../../applications/workspace.js';
import { KustardError } from '../../diagnostics/error.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import type { FolderAtRevision } from '../../sources/revision/revision.js';
import { nodeAt, textOf } from '../../yaml/tree.js';
import { uncompared } from '../compare/side.js';
import { TimeLimit } from '../compare/time-limit.js';
import { compareWithKustomize } from '../compare/with-kustomize.js';
import { type AppDiff, type DiffReport, noDifferences } from '../model.js';
import { type ApplicationScope, type DiffRequest, exclusionTest } from '../request.js';
import { sideOf } from './changes.js';
import { skippedDefinitions } from './pairs.js';
import { ApplicationChanges } from './since-revision.js';

/** Compares the Applications that a request's paths define, as Argo CD renders them. */
export async function diffApplications(
  request: DiffRequest,
  { names = [], clusters, repos, children }: ApplicationScope,
  revision: FolderAtRevision | undefined,
): Promise<Pick<DiffReport, 'apps' | 'unaffected' | 'unexpanded'>> {
  const { cwd, env, settings = {}, hostOptions, affected = true } = request;
  // Without a revision, the question is what kustard would change in the Applications that kustomize renders today.
  const defaults = { ...(!revision && { compat: false }), ...request.defaults };
  const { operator, signal } = hostOptions;
  const { workspace, paths, close } = await openWorkspace(
    { cwd, paths: request.paths, clusters, repos },
    { env, defaults, settings, operator, signal, hostOptions, encryptedFiles: 'placeholders' },
  );
  try {
    const missing = paths.find((path) =>
      [workspace.files, revision?.files].every((files) => (files?.find(path).kind ?? 'missing') === 'missing'),
    );
    if (missing) throw new KustardError(`${workspace.files.show(missing)} does not exist`);
    const now = await findApplications(workspace, paths, { children });
    const past = revision && workspace.at(revision.files, revision.contents.changed);
    const then = past && (await findApplications(past, paths, { children }));
    const all = { applications: [...now.applications, ...(then?.applications ?? [])], skipped: now.skipped };
    if (!all.applications.length && !all.skipped.length)
      throw new KustardError(`no Application is defined in ${request.paths.join(', ')}`);
    requireApplications(all, names);

    const isExcluded = exclusionTest(request.exclude);
    const chosen = new Set(chooseApplications(all.applications, names).filter((app) => !namesOf(app).some(isExcluded)));
    const definitions = skippedDefinitions(now, then).filter(({ diff }) => !isExcluded(diff.name));
    if (!revision || !past || !then) {
      const apps = await inTurn(
        now.applications.filter((app) => chosen.has(app)),
        request,
        (app, time) => withCompat(app, workspace, time),
      );
      return { apps: [...apps, ...(names.length ? [] : definitions.map(({ diff }) => diff))] };
    }

    const changes = new ApplicationChanges(
      { workspace: past, found: then },
      { workspace, found: now },
      revision.contents,
      affected,
    );
    const pairs = (await changes.pairs()).filter((pair) => pair.some((app) => app && chosen.has(app)));
    const apps = await inTurn(
      pairs.map((pair) => ({ pair, id: (pair[1] ?? pair[0])?.id ?? '' })),
      request,
      ({ pair }, time) => changes.compare(pair, time),
    );
    const told = definitions.filter(({ isChanged }) => isChanged || (!affected && !names.length));
    return {
      apps: [...apps, ...told.map(({ diff }) => diff)],
      unaffected: affected ? pairs.length - apps.length : undefined,
      unexpanded: names.length ? 0 : definitions.length - told.length,
    };
  } finally {
    await close();
  }
}

/** `--exclude` takes an Application's name, or the folder of one of its sources. */
function namesOf({ name, id, sources }: Application): string[] {
  return [name, id, ...sources.map((source) => tidyPath(textOf(nodeAt(source, 'path'))))];
}

async function inTurn<T extends { readonly id: string }>(
  items: readonly T[],
  { hostOptions }: DiffRequest,
  compare: (item: T, time: TimeLimit) => Promise<AppDiff | undefined>,
): Promise<AppDiff[]> {
  const apps: AppDiff[] = [];
  for (const [index, item] of items.entries()) {
    hostOptions.onProgress?.(`[${index + 1}/${items.length}] ${item.id}`);
    const app = await compare(item, new TimeLimit(hostOptions.operator.timeout)).catch((error) =>
      uncompared(item.id, error),
    );
    if (app) apps.push(app);
  }
  return apps;
}

async function withCompat(app: Application, workspace: Workspace, time: TimeLimit): Promise<AppDiff> {
  const ours = await workspace.render(app);
  if (ours.status === 'skipped') return { ...noDifferences(app.id), skipped: ours.error.message };
  return compareWithKustomize(app.id, time.checked(sideOf(ours)), {
    build: async (settings) => time.checked(sideOf(await workspace.render(app, { settings }))),
    mayVary: true,
    destination: specText(app, 'destination', 'namespace'),
    time,
  });
}
