import { type Application, specText } from '../../applications/application.js';
import { chooseApplications, findApplications, requireApplications } from '../../applications/find.js';
import { openWorkspace } from '../../applications/open.js';
import type { Workspace } from '../../applications/workspace.js';
import { KustardError } from '../../diagnostics/error.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import type { FolderAtRevision } from '../../sources/revision/revision.js';
import { nodeAt, textOf } from '../../yaml/tree.js';
import { skipText, uncompared } from '../compare/side.js';
import { TimeLimit } from '../compare/time-limit.js';
import { compareWithKustomize } from '../compare/with-kustomize.js';
import { type AppDiff, type DiffReport, noDifferences } from '../model.js';
import { type ApplicationScope, type DiffRequest, exclusionTest } from '../request.js';
import { mayVary, sideOf } from './changes.js';
import { unexpanded, unexpandedSince } from './definitions.js';
import { NamedPaths } from './named-paths.js';
import { ApplicationChanges, type SearchedTree } from './since-revision.js';

type Compared = Pick<DiffReport, 'apps' | 'unaffected' | 'unseen'>;

/** Compares the Applications that a request's paths define, as Argo CD renders them. */
export async function diffApplications(
  request: DiffRequest,
  { names = [], clusters, repos, children }: ApplicationScope,
  revision: FolderAtRevision | undefined,
): Promise<Compared> {
  const { cwd, env, settings = {}, hostOptions } = request;
  // Without a revision, the question is what kustard would change in the Applications that kustomize renders today.
  const defaults = { ...(!revision && { compat: false }), ...request.defaults };
  const { operator, signal } = hostOptions;
  const { workspace, paths, close } = await openWorkspace(
    { cwd, paths: request.paths, clusters, repos },
    { env, defaults, settings, operator, signal, hostOptions, encryptedFiles: 'placeholders' },
  );
  const search = async (tree: Workspace): Promise<SearchedTree> => ({
    workspace: tree,
    found: await findApplications(tree, paths, { children }),
  });
  try {
    const missing = paths.find((path) =>
      [workspace.files, revision?.files].every((files) => (files?.find(path).kind ?? 'missing') === 'missing'),
    );
    if (missing) throw new KustardError(`${workspace.files.show(missing)} does not exist`);
    const present = await search(workspace);
    if (!revision) return await againstCompat(present, choose([present], names, request), request);
    const past = await search(workspace.at(revision.files, revision.contents.changed));
    const named = new NamedPaths(workspace, revision.contents);
    return await againstRevision(past, present, named, choose([present, past], names, request), request);
  } finally {
    await close();
  }
}

/** What `--app` and `--exclude` leave. */
interface Choice {
  readonly applications: ReadonlySet<Application | undefined>;
  readonly isByName: boolean;
  readonly isExcluded: (name: string) => boolean;
}

function choose(trees: readonly SearchedTree[], names: readonly string[], { paths, exclude }: DiffRequest): Choice {
  const applications = trees.flatMap(({ found }) => found.applications);
  const skipped = trees.flatMap(({ found }) => found.skipped);
  if (!applications.length && !skipped.length)
    throw new KustardError(`no Application is defined in ${paths.join(', ')}`);
  requireApplications({ applications, skipped }, names);
  const isExcluded = exclusionTest(exclude);
  const chosen = chooseApplications(applications, names).filter((app) => !namesOf(app).some(isExcluded));
  return { applications: new Set(chosen), isByName: names.length > 0, isExcluded };
}

/** `--exclude` takes an Application's name, or the folder of one of its sources. */
function namesOf({ name, id, sources }: Application): string[] {
  return [name, id, ...sources.map((source) => tidyPath(textOf(nodeAt(source, 'path'))))];
}

async function againstCompat(
  { workspace, found }: SearchedTree,
  choice: Choice,
  request: DiffRequest,
): Promise<Compared> {
  const chosen = found.applications.filter((app) => choice.applications.has(app));
  const apps = await inTurn(chosen, request, (app, time) => withCompat(app, workspace, time));
  const definitions = choice.isByName ? [] : unexpanded(found).filter(({ name }) => !choice.isExcluded(name));
  return { apps: [...apps, ...definitions] };
}

async function againstRevision(
  past: SearchedTree,
  present: SearchedTree,
  named: NamedPaths,
  { applications, isByName, isExcluded }: Choice,
  request: DiffRequest,
): Promise<Compared> {
  const { affected = true, hostOptions } = request;
  const changes = new ApplicationChanges(past, present, named, affected);
  const pairs = (await changes.pairs()).filter((pair) => pair.some((app) => applications.has(app)));
  const apps = await inTurn(
    pairs.map((pair) => ({ pair, id: (pair[1] ?? pair[0])?.id ?? '' })),
    request,
    ({ pair }, time) => changes.compare(pair, time),
  );
  const context = { files: present.workspace.files, named, time: new TimeLimit(hostOptions.operator.timeout) };
  const definitions = unexpandedSince(past.found, present.found, context).filter(
    ({ diff, isChanged }) => !isExcluded(diff.name) && (isChanged || !isByName),
  );
  const told = definitions.filter(({ isReached }) => isReached || !affected);
  return {
    apps: [...apps, ...told.map(({ diff }) => diff)],
    unaffected: affected ? pairs.length - apps.length : undefined,
    unseen: changes.unseen + definitions.length - told.length,
  };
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
  if (ours.status === 'skipped') return { ...noDifferences(app.id), skipped: skipText(ours.error) };
  return compareWithKustomize(app.id, time.checked(sideOf(ours)), {
    build: async (settings) =>
      time.checked(sideOf(await workspace.render(app, { settings, timeout: time.secondsLeft }))),
    mayVary: mayVary(ours),
    destination: specText(app, 'destination', 'namespace'),
    time,
  });
}
