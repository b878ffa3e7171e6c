import type { Checkout, Host, Remotes } from '../build/host.js';
import { KustardError } from '../yaml/error.js';
import type { HostOptions } from './session.js';

export type { HostOptions };

/** A repository and a revision given apart, as in an Application's source. */
export interface GitSource {
  readonly repoUrl: string;
  /** A branch, tag or commit. The default is `HEAD`. */
  readonly revision?: string | undefined;
  readonly path?: string | undefined;
}

export interface OpenHost extends Host {
  readonly remotes: Remotes;
  checkout(source: GitSource): Promise<Checkout>;
  /** Stops what still runs and removes the build's scratch files. Checkouts cannot be read afterwards. */
  close(): Promise<void>;
}

/** Git, HTTP, Helm and functions for one build. */
export function createHost(_options: HostOptions): OpenHost {
  const refuse = async (): Promise<never> => {
    throw new KustardError('remote sources are not supported yet');
  };
  return { remotes: { open: refuse, download: refuse }, checkout: refuse, close: async () => {} };
}
