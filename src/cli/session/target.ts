import { relative } from 'node:path';
import { buildInPlace } from '../../argocd/in-place.js';
import { substitutionVariables } from '../../argocd/variables.js';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { build } from '../../engine/build.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { looksRemote } from '../../engine/interfaces/host.js';
import type { BuildRequest, BuildResult } from '../../engine/interfaces/request.js';
import type { OpenHost } from '../../sources/host.js';
import { diskTree, wholeDisk, wholeDiskPath } from '../../sources/trees/disk.js';
import type { Settings } from '../options/settings.js';
import { withHost, withSignals } from './host.js';
import { isInPlace, realPath } from './root.js';
import { tunedWhenLarge } from './tune.js';

export interface Target {
  readonly files: FileTree;
  readonly path: string;
}

/** What a person named: a folder on their disk, or one in a git repository. */
export async function openTarget(dir: string, host: OpenHost): Promise<Target> {
  if (!looksRemote(dir)) return localTarget(dir);
  const opened = await host.openRoot(dir);
  if (opened instanceof Uint8Array)
    throw new KustardError(`${showUrl(dir)} is a file, not a folder in a git repository`);
  return opened;
}

export function localTarget(dir: string): Target {
  const cwd = process.cwd();
  return { files: tunedWhenLarge(wholeDisk(cwd)), path: wholeDiskPath(cwd, dir) };
}

/** The part of a request that variables and flags give. */
export function requestOf({ env, operator, defaults, settings }: Settings): Omit<BuildRequest, keyof Target> {
  return { operator, defaults, settings, variables: substitutionVariables(env) };
}

export function buildTarget(
  dir: string,
  settings: Settings,
  extra: Partial<BuildRequest> & Required<Pick<BuildRequest, 'encryptedFiles'>>,
): Promise<BuildResult> {
  const plugin = isInPlace() ? { env: settings.env } : undefined;
  return withSignals(settings, (options) =>
    withHost({ ...options, plugin }, async (host) => {
      const target = plugin ? inPlaceTarget(dir) : await openTarget(dir, host);
      const request = { ...requestOf(settings), ...extra, ...target, host, signal: options.signal };
      return plugin ? buildInPlace(request, plugin.env) : build(request);
    }),
  );
}

/** Argo CD runs kustomize in the checkout's root, beside which lie other teams' checkouts. */
function inPlaceTarget(dir: string): Target {
  const root = process.cwd();
  if (root === '/') throw new KustardError("in kustomize's place, kustard builds only from a repository's root");
  return { files: tunedWhenLarge(diskTree(root)), path: relative(root, realPath(dir)) || '.' };
}
