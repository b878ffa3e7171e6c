import type { PluginCall } from '../../argocd/call.js';
import { readOverrideFiles, withOverrides } from '../../argocd/source/overrides.js';
import { type ApplicationSource, readSource } from '../../argocd/source/source.js';
import { textAt } from '../../argocd/source/values.js';
import { appVariables } from '../../argocd/variables.js';
import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import { Folder } from '../../engine/load/folder.js';
import type { AppSettings } from '../../settings/table.js';
import type { MapNode } from '../../yaml/tree.js';
import { type Application, isOutOfReach, OutOfReach, specText } from '../application.js';
import type { SourceInputs } from '../inputs/generate-paths.js';
import { Inputs } from '../inputs/inputs.js';
import { type OpenRepository, openRepository, type Repository } from '../repositories/repositories.js';
import { renderFolder } from './folder.js';
import { helmOf, renderChart } from './helm/chart.js';
import { withoutRepeats } from './repeats.js';
import type { Output, SourceCall } from './source.js';

export interface RenderRequest extends Omit<PluginCall, 'path'> {
  readonly repositories: readonly Repository[];
  /** Settings that win over all others, the Application's parameters too. */
  readonly overrides?: Partial<AppSettings> | undefined;
}

export type Rendered = {
  /** What it asked of the checkout, up to a failure too. */
  readonly inputs: Inputs;
  /** The same for each source, from the root of that source's repository. */
  readonly sources: readonly SourceInputs[];
} & (
  | ({ readonly status: 'rendered' } & Output)
  /** `skipped`: it cannot be done offline. */
  | { readonly status: 'failed' | 'skipped'; readonly error: KustardError }
);

/** What a sidecar's or a person's own variables must not stand in for. */
const FROM_APPLICATION = /^ARGOCD_(APP|ENV)_/;

/** An Application's objects, as Argo CD renders them before it adds its tracking marks. */
export async function renderApplication(app: Application, request: RenderRequest): Promise<Rendered> {
  const render = new ApplicationRender(app, request);
  const { inputs, sources } = render;
  try {
    return { status: 'rendered', inputs, sources, ...(await render.output()) };
  } catch (error) {
    if (!(error instanceof KustardError)) throw error;
    const status = isOutOfReach(error) ? 'skipped' : 'failed';
    return { status, inputs, sources, error: error.place.source ? error : error.retold({ place: app.place }) };
  }
}

class ApplicationRender {
  readonly inputs: Inputs;
  readonly sources: SourceInputs[] = [];
  readonly #opened = new Map<MapNode, Promise<OpenRepository>>();

  constructor(
    private readonly app: Application,
    private readonly request: RenderRequest,
  ) {
    this.inputs = new Inputs(request.files);
  }

  async output(): Promise<Output> {
    const sources = this.app.sources.map(readSource);
    if (sources.length === 0) throw new KustardError('the Application has no source', this.app.place);
    const outputs: Output[] = [];
    for (const source of sources) {
      const onlyLendsFiles = source.ref && !source.path;
      if (source.chart) outputs.push(await this.#pulled(source));
      else if (!onlyLendsFiles) outputs.push(await this.#inFolder(source));
    }
    return withoutRepeats(outputs, specText(this.app, 'destination', 'namespace'));
  }

  async #inFolder(written: ApplicationSource): Promise<Output> {
    const { files, commit } = await this.#open(written.node);
    const place = written.node.placeOf('path');
    const { kind, path } = new Folder(files, '.', false).resolve(written.path || '.', place);
    if (kind !== 'folder') throw new KustardError(`the path ${written.path} is a file, not a folder`, place);
    const source = withOverrides(written, readOverrideFiles(files, path, this.app.name));
    return renderFolder(this.#call(source, files, path, commit), this.request.overrides);
  }

  async #pulled(source: ApplicationSource): Promise<Output> {
    const { repoURL, chart: name, targetRevision: version, node } = source;
    if (source.plugin) throw new OutOfReach(`a plugin renders the chart from ${showUrl(repoURL)}`, node);
    // Argo CD names an OCI registry without a scheme.
    const repo = repoURL.includes('://') ? repoURL : `oci://${repoURL}`;
    const chart = { repo, name, version, devel: false, logins: undefined };
    const { files, path } = await helmOf(this.request.host, node).pull(chart, node);
    return renderChart(this.#call(source, files, path, version));
  }

  #open(source: MapNode): Promise<OpenRepository> {
    return remembered(this.#opened, source, async () => {
      const [url, revision] = [textAt(source, 'repoURL'), textAt(source, 'targetRevision')];
      if (!url) throw new KustardError('the source has no repoURL', source);
      const wanted = { url, revision, place: source.placeOf('repoURL') };
      const { files, commit } = await openRepository(this.inputs.tree, this.request.repositories, wanted);
      const inputs = new Inputs(files);
      this.sources.push({ path: tidyPath(textAt(source, 'path')), inputs });
      return { files: inputs.tree, commit };
    });
  }

  #call(source: ApplicationSource, files: FileTree, path: string, commit: string): SourceCall {
    const { app, request } = this;
    const [namespace, project] = [specText(app, 'destination', 'namespace'), specText(app, 'project') || 'default'];
    const cluster = {
      kubeVersion: request.env.get('KUBE_VERSION'),
      apiVersions: request.env.get('KUBE_API_VERSIONS')?.split(','),
    };
    const own = appVariables({ name: app.name, namespace, project, commit, ...cluster }, source);
    const env = new Map([...[...request.env].filter(([name]) => !FROM_APPLICATION.test(name)), ...own]);
    const referenced = async (ref: string): Promise<FileTree | undefined> => {
      const lender = app.sources.find((other) => textAt(other, 'ref') === ref);
      return lender && (await this.#open(lender)).files;
    };
    return { ...request, source, files, path, env, referenced };
  }
}
