import type { FileTree } from '../engine/interfaces/files.js';
import type { Host } from '../engine/interfaces/host.js';
import type { BuildRequest, ParseCache } from '../engine/interfaces/request.js';
import type { AppSettings, OperatorSettings } from '../settings/table.js';
import type { Parameter } from './source/source.js';
import type { Environment } from './variables.js';

/** One question from Argo CD about one application. */
export interface PluginCall {
  readonly files: FileTree;
  /** The application's folder in `files`. */
  readonly path: string;
  readonly env: Environment;
  /** As an Application's file has them. Without these, they are read from `env`. */
  readonly parameters?: readonly Parameter[] | undefined;
  readonly operator: OperatorSettings;
  /** From the sidecar's variables. Annotations override them. */
  readonly defaults: Partial<AppSettings>;
  /** From the sidecar's flags. They override annotations, and the Application's parameters override them. */
  readonly settings?: Partial<AppSettings> | undefined;
  readonly host?: Host | undefined;
  readonly cache?: ParseCache | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Only an answer that goes to the cluster decrypts. */
  readonly encryptedFiles?: BuildRequest['encryptedFiles'];
  /** Record each object's history. */
  readonly trace?: boolean | undefined;
}
