/** What the main thread and a worker say to each other. A worker has one job at a time. */

import type { LogFields } from '../../argocd/log.js';
import type { DiscoveryMode, ParameterAnnouncement } from '../../argocd/plugin.js';
import type { EnvEntry, Environment } from '../../argocd/variables.js';
import type { AppSettings, OperatorSettings } from '../../settings/table.js';
import type { FailureData } from './failure.js';

export interface WorkerSetup {
  readonly operator: OperatorSettings;
  readonly defaults: Partial<AppSettings>;
  readonly settings: Partial<AppSettings>;
  readonly discovery: DiscoveryMode;
  /** The sidecar's environment, without the API token. */
  readonly processEnv: Readonly<Record<string, string | undefined>>;
  /** The largest gRPC message that Argo CD takes. */
  readonly messageLimit: number;
}

export interface Replies {
  /** An encoded ManifestResponse. */
  readonly generate: Uint8Array<ArrayBuffer>;
  readonly match: boolean;
  readonly parameters: readonly ParameterAnnouncement[];
  /** The JSON body of a preview. */
  readonly render: Uint8Array<ArrayBuffer>;
}

export type Method = keyof Replies;

export interface Job<M extends Method = Method> {
  readonly method: M;
  readonly path: string;
  readonly env: Environment;
  /** Where the files come from, unless an archive is uploaded. */
  readonly git?: { readonly repoUrl: string; readonly revision: string; readonly pluginEnv: readonly EnvEntry[] };
}

export interface Answer<M extends Method = Method> {
  readonly reply: Replies[M];
  /** For the request's log line. */
  readonly facts?: LogFields;
}

/** A run of an archive's bytes. The last one is sent only when the checksum has held. */
export interface Batch {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly last: boolean;
}

export interface CacheUse {
  readonly hits: number;
  readonly misses: number;
}

export type ToWorker =
  | { readonly type: 'job'; readonly job: Job; readonly scratch: string; readonly batch: Batch | undefined }
  | { readonly type: 'batch'; readonly batch: Batch }
  | { readonly type: 'cancel' };

export type FromWorker =
  | { readonly type: 'ready' }
  | { readonly type: 'pull' }
  | { readonly type: 'child'; readonly pid: number; readonly running: boolean }
  | { readonly type: 'answer'; readonly answer: Answer; readonly cache: CacheUse }
  | { readonly type: 'failure'; readonly failure: FailureData; readonly cache: CacheUse };
