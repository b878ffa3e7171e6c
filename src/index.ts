/** The library. It gives plain data, so that the engine's trees stay free to change. */

import type { CheckReport } from './check/findings/report.js';
import type { ClusterOptions } from './check/one-build.js';
import { locate } from './diagnostics/place.js';
import type { Warning as EngineWarning } from './diagnostics/warning.js';
import { build as runEngine } from './engine/build.js';
import type { FileTree } from './engine/interfaces/files.js';
import type { BuildRequest, BuildResult as EngineResult } from './engine/interfaces/request.js';
import { settingFaults } from './settings/review.js';
import {
  APP_SETTINGS,
  type AppSettings,
  OPERATOR_SETTINGS,
  type OperatorSettings,
  operatorSettings,
} from './settings/table.js';
import { createHost } from './sources/host.js';
import { toValue } from './yaml/json.js';
import { writeDocuments } from './yaml/write.js';

export { type ListOptions, listApplications } from './applications/library.js';
export type { ApplicationList, ListedApplication, ListedSkip } from './applications/listing.js';
export type { CheckReport, MergedFinding } from './check/findings/report.js';
export type { ClusterOptions } from './check/one-build.js';
export { KustardError } from './diagnostics/error.js';
export type { FileTree, Found } from './engine/interfaces/files.js';
export type { AppJson, DiffJson, FieldJson, ObjectJson } from './report/formats/json.js';
export type { MarkdownOptions } from './report/formats/markdown/markdown.js';
export { type DiffOptions, type DiffResult, diff } from './report/library.js';
export { showError } from './secrets/show-error.js';
export type { AppSettings, OperatorSettings } from './settings/table.js';
export { diskTree } from './sources/trees/disk.js';
export { memoryTree } from './sources/trees/memory.js';

export interface BuildOptions {
  /** All that the build can read. */
  readonly files: FileTree;
  /** The kustomization's folder in `files`. The default is the root. */
  readonly path?: string | undefined;
  /** These override the kustomizations' annotations. */
  readonly settings?: Partial<AppSettings> | undefined;
  readonly operator?: Partial<OperatorSettings> | undefined;
  /** What `substitute` can read. */
  readonly variables?: Readonly<Record<string, string>> | undefined;
  /** The environment for git, helm, sops and functions. Without one, the build fetches, decrypts and runs nothing. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface KubernetesObject {
  apiVersion?: string;
  kind: string;
  metadata?: { name?: string; namespace?: string; [field: string]: unknown };
  [field: string]: unknown;
}

export interface Warning {
  readonly code: EngineWarning['code'];
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
  /** The repair that would mend it. */
  readonly repair?: string;
}

export interface BuildResult {
  /** As `JSON.parse` would give them, so integers beyond 2^53 are rounded. */
  readonly objects: KubernetesObject[];
  /** What `kustard build` prints. */
  readonly yaml: string;
  readonly warnings: Warning[];
}

async function buildTrees(
  options: BuildOptions,
  encryptedFiles: BuildRequest['encryptedFiles'],
): Promise<EngineResult> {
  const { files, path = '.', settings, env, signal } = options;
  const operator = operatorSettings(options.operator);
  const variables = new Map(Object.entries(options.variables ?? {}));
  const host = env && createHost({ operator, processEnv: env, signal });
  try {
    return await runEngine({ files, path, settings, operator, variables, host, signal, encryptedFiles });
  } finally {
    await host?.close();
  }
}

/** Renders a kustomization. It gives all the objects, or rejects with a KustardError. */
export async function build(options: BuildOptions): Promise<BuildResult> {
  const { objects, warnings } = await buildTrees(options, 'decrypt');
  const docs = objects.map(({ doc }) => doc);
  const faults = [
    ...settingFaults(options.settings, APP_SETTINGS),
    ...settingFaults(options.operator, OPERATOR_SETTINGS),
  ];
  return {
    objects: docs.map(toValue) as KubernetesObject[],
    yaml: writeDocuments(docs),
    warnings: [
      ...faults.map((message): Warning => ({ code: 'skipped', message })),
      ...warnings.map(({ code, message, place, repair }) => ({
        code,
        message,
        ...locate(place),
        ...(repair && { repair }),
      })),
    ],
  };
}

/** What `kustard check --format json` prints for a kustomization. It decrypts nothing. */
export async function check(options: BuildOptions & ClusterOptions): Promise<CheckReport> {
  const { objects } = await buildTrees(options, 'placeholders');
  return (await import('./check/one-build.js')).checkReport(options.path ?? '.', objects, options);
}
