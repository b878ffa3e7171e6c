import { openWorkspace } from '../../applications/open.js';
import type { Workspace, WorkspaceOptions } from '../../applications/workspace.js';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { Settings } from '../options/settings.js';
import type { InterruptibleOptions } from '../session/host.js';
import type { ApplicationFlags } from './flags.js';

export { selectApplications } from '../../applications/select.js';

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

export function readRepoFlag(text: string): [url: string, dir: string] {
  const [, url, dir] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!url || !dir) throw new KustardError(`--repo takes URL=DIR, not ${JSON.stringify(showUrl(text))}`);
  return [url, dir];
}
