import type { PluginCall } from '../../argocd/call.js';
import type { ApplicationSource } from '../../argocd/source/source.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { BuildResult } from '../../engine/interfaces/request.js';

/** One source of an Application, ready to render. `env` holds Argo CD's build variables. */
export interface SourceCall extends PluginCall {
  /** With its override files merged in. */
  readonly source: ApplicationSource;
  /** The repository of the Application's source with this `ref`. */
  readonly referenced: (ref: string) => Promise<FileTree | undefined>;
}

export type Output = Pick<BuildResult, 'objects' | 'warnings' | 'removed'>;
