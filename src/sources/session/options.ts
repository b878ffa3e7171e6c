import type { OperatorSettings } from '../../settings/table.js';
import type { SharedLookUps } from './look-ups.js';

export interface HostOptions {
  readonly operator: OperatorSettings;
  /** The process's own environment. */
  readonly processEnv: Readonly<Record<string, string | undefined>>;
  /** Set when running as a plugin. `env` holds the request's variables, and may hold the process's own as well. */
  readonly plugin?: { readonly env: ReadonlyMap<string, string> } | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Gets one line about the fetches under way, and an empty one when they have ended. */
  readonly onProgress?: ((text: string) => void) | undefined;
  /**
   * Is wrapped around each fetch and each run of a program. `remote` names what a fetch waits for, and is absent for
   * a program, which uses this machine's processor.
   */
  readonly waitFor?: (<T>(work: () => Promise<T>, remote: string | undefined) => Promise<T>) | undefined;
  /** Shared by builds that run side by side. */
  readonly lookUps?: SharedLookUps | undefined;
  /** Told when a program other than git starts and ends, so that it can be killed even if this thread is. */
  readonly onChild?: ((pid: number, running: boolean) => void) | undefined;
  /**
   * Whether each such program leads a process group of its own. By default that is so only in a worker thread. Otherwise
   * they stay where a terminal and argocd-cmp-server signal them.
   */
  readonly processGroups?: boolean | undefined;
  /** Where the build's scratch folder goes. The default is the system's temporary folder. */
  readonly tempDir?: string | undefined;
}
