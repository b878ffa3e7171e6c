/** What the main thread and a worker say to each other. */

import type { LogFields } from '../../argocd/log.js';
import type { DiscoveryMode, ParameterAnnouncement } from '../../argocd/plugin.js';
import type { EnvEntry } from '../../argocd/source/source.js';
import type { Environment } from '../../argocd/variables.js';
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
  readonly source: PackedArchive | GitRevision;
  /** Announce the parameters without the warnings, which take a build. */
  readonly withoutBuild?: boolean;
}

/** An upload that has arrived whole. Its first bytes are in memory, and any others in a file. */
export interface PackedArchive {
  /** The SHA-256 of those bytes. */
  readonly checksum: string;
  readonly batches: Uint8Array[];
  readonly file: string | undefined;
}

/** Where a preview's files come from. */
export interface GitRevision {
  readonly repoUrl: string;
  readonly revision: string;
  readonly pluginEnv: readonly EnvEntry[];
}

/** What a request is doing. It keeps a worker busy only while it builds. */
export type Stage =
  { readonly name: 'upload' | 'queue' | 'build' } | { readonly name: 'fetch'; readonly remote: string };

export interface Answer<M extends Method = Method> {
  readonly reply: Replies[M];
  /** For the request's log line. */
  readonly facts?: LogFields;
}

export interface CacheUse {
  readonly hits: number;
  readonly misses: number;
}

export type ToWorker =
  | { readonly type: 'job'; readonly id: number; readonly job: Job; readonly scratch: string }
  | { readonly type: 'cancel'; readonly id: number };

export type FromWorker =
  | { readonly type: 'ready' }
  | { readonly type: 'child'; readonly pid: number; readonly running: boolean }
  | { readonly type: 'stage'; readonly id: number; readonly stage: Stage }
  | { readonly type: 'answer'; readonly id: number; readonly answer: Answer; readonly cache: CacheUse }
  | { readonly type: 'failure'; readonly id: number; readonly failure: FailureData; readonly cache: CacheUse };
