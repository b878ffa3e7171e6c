import {
  chooseApplications,
  type FoundApplications,
  findApplications,
  requireApplications,
} from '../../applications/find.js';
import { openWorkspace } from '../../applications/open.js';
import type { Workspace, WorkspaceOptions } from '../../applications/workspace.js';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { Settings } from '../options/settings.js';
import type { InterruptibleOptions } from '../session/host.js';
import type { ApplicationFlags } from './flags.js';

/** `work` gets the paths of `--apps` as the workspace's files spell them, and the folder on disk that is their root. */
export async function withWorkspace<T>(
  {
    apps: paths = ['.'],
    clusters,
    repo = [],
    encryptedFiles = 'placeholders',
  }: ApplicationFlags & Pick<WorkspaceOptions, 'encryptedFiles'>,
  { env, operator, defaults, settings }: Settings,
  options: InterruptibleOptions,
  work: (workspace: Workspace, paths: readonly string[], root: string) => Promise<T>,
): Promise<T> {
  const where = { cwd: process.cwd(), paths, clusters, repos: Object.fromEntries(repo.map(readRepoFlag)) };
  const opened = await openWorkspace(where, {
    env,
    operator,
    defaults,
    settings,
    signal: options.signal,
    hostOptions: options,
    encryptedFiles,
  });
  try {
    return await work(opened.workspace, opened.paths, opened.root);
  } finally {
    await opened.close();
  }
}

/** The Applications that the flags choose. A name that chooses none is an error. */
export async function selectApplications(
  workspace: Workspace,
  paths: readonly string[],
  { app: names = [], children }: ApplicationFlags,
): Promise<FoundApplications> {
  const { files } = workspace;
  const missing = paths.find((path) => !('path' in files.find(path)));
  if (missing) throw new KustardError(`${files.show(missing)} does not exist`);
  // Following apps of apps renders them all, which is needless when the wanted ones are at the top.
  const areExact = names.length > 0 && !names.some((name) => /[*?[]/.test(name));
  let found = await findApplications(workspace, paths, { children: children !== false && !areExact });
  const lacks = (name: string): boolean => chooseApplications(found.applications, [name]).length === 0;
  if (areExact && children !== false && names.some(lacks)) found = await findApplications(workspace, paths);
  const broken = found.skipped.find(({ broken }) => broken);
  if (broken && (found.applications.length === 0 || names.some(lacks))) throw broken.error;
  requireApplications(found, names);
  return { applications: chooseApplications(found.applications, names), skipped: areExact ? [] : found.skipped };
}

export function readRepoFlag(text: string): [url: string, dir: string] {
  const [, url, dir] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!url || !dir) throw new KustardError(`--repo takes URL=DIR, not ${JSON.stringify(showUrl(text))}`);
  return [url, dir];
}
