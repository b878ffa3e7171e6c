import type { PluginCall } from '../argocd/call.js';
import type { FileTree } from '../engine/interfaces/files.js';
import type { AppSettings } from '../settings/table.js';
import { createHost, type HostOptions } from '../sources/host.js';
import { writeJson } from '../yaml/json.js';
import { type Application, specText } from './application.js';
import { type Rendered, renderApplication } from './render/application.js';
import type { Repository } from './repositories/repositories.js';
import { steadyTree } from './steady-tree.js';

export interface WorkspaceOptions extends Omit<PluginCall, 'path' | 'host' | 'trace'> {
  readonly repositories: readonly Repository[];
  /** The file of cluster Secrets. Without `files`, it is a path in the checkout, and changes with it. */
  readonly clusters?: { readonly path: string; readonly files?: FileTree | undefined } | undefined;
  /** Without it, nothing is fetched and no program runs. */
  readonly hostOptions?: HostOptions | undefined;
}

interface RenderOptions {
  readonly trace?: boolean | undefined;
  /** These win over all others. */
  readonly settings?: Partial<AppSettings> | undefined;
  /** In seconds, in place of the operator's limit. */
  readonly timeout?: number | undefined;
}

interface Origin {
  readonly workspace: Workspace;
  readonly changed: ReadonlySet<string> | undefined;
}

/** A checkout, with all else that its Applications need: other repositories, clusters and settings. */
export class Workspace {
  readonly #renders = new Map<string, Promise<Rendered>>();

  constructor(
    readonly options: WorkspaceOptions,
    private readonly origin?: Origin | undefined,
  ) {}

  get files(): FileTree {
    return this.options.files;
  }

  /**
   * The same workspace with the checkout at another revision. `changed` has the files whose contents differ there.
   * An Application that the difference cannot reach gets this workspace's very render.
   */
  at(files: FileTree, changed?: ReadonlySet<string>): Workspace {
    const { clusters } = this.options;
    // A list of clusters that git does not track is in no revision.
    const isUntracked = clusters && !clusters.files && files.find(clusters.path).kind !== 'file';
    const options = {
      ...this.options,
      files: steadyTree(files),
      clusters: isUntracked ? { ...clusters, files: this.files } : clusters,
    };
    return new Workspace(options, { workspace: this, changed });
  }

  /** It rejects only when it is aborted. A render without options is remembered. */
  render(app: Application, options?: RenderOptions): Promise<Rendered> {
    if (options) return this.#render(app, options);
    const key = renderKey(app);
    const rendering = this.#renders.get(key) ?? this.#reuseOrRender(app, key);
    this.#renders.set(key, rendering);
    return rendering;
  }

  async #reuseOrRender(app: Application, key: string): Promise<Rendered> {
    const known = this.origin && (await this.origin.workspace.#renders.get(key));
    const holds = known && !known.inputs.differIn(this.files, this.origin?.changed);
    return holds ? known : this.#render(app, {});
  }

  async #render(app: Application, options: RenderOptions): Promise<Rendered> {
    const { hostOptions, signal, operator } = this.options;
    const { trace, settings: overrides, timeout = operator.timeout } = options;
    hostOptions?.onProgress?.(`Rendering ${app.name}`);
    signal?.throwIfAborted();
    // As under Argo CD, an Application gets only the SOPS keys of its own project.
    const processEnv = { ...hostOptions?.processEnv, ARGOCD_APP_PROJECT_NAME: specText(app, 'project') || 'default' };
    const host = hostOptions && createHost({ ...hostOptions, processEnv });
    try {
      return await renderApplication(app, {
        ...this.options,
        operator: { ...operator, timeout },
        host,
        trace,
        overrides,
      });
    } finally {
      await host?.close();
    }
  }
}

/** All of an Application that its objects depend on. */
function renderKey(app: Application): string {
  const sources = app.sources.map((source) => writeJson(source));
  return JSON.stringify([app.name, specText(app, 'project'), specText(app, 'destination', 'namespace'), sources]);
}
