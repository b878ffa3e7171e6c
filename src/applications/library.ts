import { type AppSettings, type OperatorSettings, operatorSettings } from '../settings/table.js';
import { type ApplicationList, describeApplications } from './listing.js';
import { openWorkspace } from './open.js';
import { selectApplications } from './select.js';

export interface ListOptions {
  /** The files and folders on disk that define Applications. */
  readonly paths: readonly string[];
  /** Where relative paths start. */
  readonly cwd: string;
  /** Only the Applications with these names, in which `*` stands for any text. */
  readonly names?: readonly string[] | undefined;
  /** The file of cluster Secrets. */
  readonly clusters?: string | undefined;
  /** The folder that stands for each repository's URL. */
  readonly repos?: Readonly<Record<string, string>> | undefined;
  /** Whether apps of apps are followed. They are by default. */
  readonly children?: boolean | undefined;
  readonly settings?: Partial<AppSettings> | undefined;
  readonly operator?: Partial<OperatorSettings> | undefined;
  /** The environment for git and helm. */
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal?: AbortSignal | undefined;
}

/** What `kustard apps --format json` prints. It decrypts nothing. */
export async function listApplications(options: ListOptions): Promise<ApplicationList> {
  const { names, children, settings, env, signal } = options;
  const operator = operatorSettings(options.operator);
  const { workspace, paths, close } = await openWorkspace(options, {
    env: new Map(),
    operator,
    defaults: {},
    settings,
    signal,
    encryptedFiles: 'placeholders',
    hostOptions: { operator, processEnv: env, signal },
  });
  try {
    return await describeApplications(workspace, await selectApplications(workspace, paths, { app: names, children }));
  } finally {
    await close();
  }
}
