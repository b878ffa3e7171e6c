import type { OperatorSettings } from '../../settings/table.js';

export interface HostOptions {
  readonly operator: OperatorSettings;
  /** The process's own environment. */
  readonly processEnv: Readonly<Record<string, string | undefined>>;
  /** Set when running as a plugin. `env` holds the request's variables, and may hold the process's own as well. */
  readonly plugin?: { readonly env: ReadonlyMap<string, string> } | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Gets one line about the fetches under way, and an empty one when they have ended. */
  readonly onProgress?: ((text: string) => void) | undefined;
  /** Told when a child starts and ends, so that it can be killed even if this thread is. */
  readonly onChild?: ((pid: number, running: boolean) => void) | undefined;
  /**
   * Whether each child leads a process group of its own. By default that is so only in a worker thread. Otherwise
   * children stay where a terminal and argocd-cmp-server signal them, and where git can ask for a password.
   */
  readonly processGroups?: boolean | undefined;
  /** Where the build's scratch folder goes. The default is the system's temporary folder. */
  readonly tempDir?: string | undefined;
}
