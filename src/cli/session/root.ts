import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, normalize } from 'node:path';
import type { Environment } from '../../argocd/variables.js';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';

const SERVER_FOLDER = '_cmp_server';

/** The folder outside which a plugin command reads nothing. `folder` is the app's real path. */
export function pluginRoot(folder: string, env: Environment): string {
  const upwards = ancestors(folder);
  const root =
    underStockServer(upwards, env) ??
    impliedBySourcePath(folder, env) ??
    upwards.find((ancestor) => ancestor !== '/' && existsSync(join(ancestor, '.git'))) ??
    belowSharedFolders(upwards);
  if (root === '/' || basename(root) === SERVER_FOLDER)
    throw new KustardError(`${root} is not an application's folder`);
  return root;
}

/** The folder itself, then each folder above it. */
function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** The stock server unpacks each request directly below its folder, beside other tenants' checkouts. */
function underStockServer(upwards: readonly string[], env: Environment): string | undefined {
  const serverFolder = realPath(join(env.get('ARGOCD_CMP_WORKDIR') || tmpdir(), SERVER_FOLDER));
  return (
    upwards.find((ancestor) => dirname(ancestor) === serverFolder) ??
    upwards.findLast((ancestor) => basename(dirname(ancestor)) === SERVER_FOLDER)
  );
}

function impliedBySourcePath(folder: string, env: Environment): string | undefined {
  const suffix = normalize(`/${env.get('ARGOCD_APP_SOURCE_PATH') ?? ''}`).replace(/\/$/, '');
  return (suffix && folder.endsWith(suffix) && folder.slice(0, -suffix.length)) || undefined;
}

/** With nothing else to go by: the highest folder below the home, temporary or top-level folder that holds the app. */
function belowSharedFolders(upwards: readonly string[]): string {
  const shared = [homedir(), tmpdir()].map(realPath);
  const isShared = (folder: string): boolean => shared.includes(folder) || dirname(folder) === '/';
  return upwards.find((ancestor) => isShared(ancestor) || isShared(dirname(ancestor))) as string;
}

/**
 * Whether kustard runs in kustomize's place, inside a repo-server. The launcher there sets the variable. Neither a
 * repository nor an Application can set or unset it, and an `--env-file` does not count.
 */
export function isInPlace(): boolean {
  return process.env.KUSTARD_IN_PLACE === 'true';
}

export function processVariables(): Environment {
  return new Map(Object.entries(process.env as Record<string, string>));
}

/** A repository must not choose the operator's settings, and the working folder lies inside one. */
export function refuseEnvFileOfRepository(path: string | undefined, root: string): void {
  if (path === undefined) return;
  if (isAbsolute(path) && !(existsSync(path) && realpathSync(path).startsWith(`${root}/`))) return;
  const hint = "Give the absolute path of a file in the sidecar's image or volumes.";
  throw new KustardError(`--env-file ${path} would be read from the repository`, NOWHERE, hint);
}
