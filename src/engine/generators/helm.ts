import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { isSecretKind, markContaining, secretValues } from '../../resource/secrecy.js';
import { isDistinctive } from '../../secrets/distinctive.js';
import type { MapNode } from '../../yaml/tree.js';
import type { Helm } from '../interfaces/host.js';
import { objectsIn } from '../load/objects.js';
import { openFound } from '../load/read-file.js';
import type { Scope } from '../scope/scope.js';
import type { Generate, Generated } from '../scope/step.js';
import { helmOutput, valuesForHelm } from '../sops/helm.js';
import { type ChartEntry, chartEntries, configuredChart } from './helm-entries.js';
import { type FoundChart, valuesFiles } from './helm-values.js';

/** The generators for a kustomization's charts. They all start when the first is asked for its objects. */
export function helmGenerators(scope: Scope): { readonly place: Place; readonly run: Generate }[] {
  const entries = chartEntries(scope);
  let renders: Promise<Generated[]>[] | undefined;
  return entries.map((entry, index) => ({
    place: entry.fields.node,
    run() {
      renders ??= entries.map((each) => {
        const rendering = render(scope, each);
        rendering.catch(() => {});
        return rendering;
      });
      return renders[index] as Promise<Generated[]>;
    },
  }));
}

/** The generator for the configuration of the built-in HelmChartInflationGenerator. */
export function helmPluginGenerator(scope: Scope, config: MapNode): Generate {
  const entry = configuredChart(scope, config);
  return () => render(scope, entry);
}

async function render(scope: Scope, entry: ChartEntry): Promise<Generated[]> {
  const { fields } = entry;
  const place = fields.node;
  const helm = helmOf(scope, place);
  if (!fields.text('name')) throw new KustardError('the chart has no name', place);
  const chart = await findChart(scope, helm, entry);
  const values = await valuesFiles(scope, fields, chart);
  const output = await helm.template(
    {
      chart,
      ...valuesForHelm(scope.build, values),
      releaseName: fields.text('releaseName'),
      nameTemplate: fields.text('nameTemplate'),
      namespace: fields.text('namespace') || entry.inheritedNamespace,
      kubeVersion: fields.text('kubeVersion'),
      apiVersions: fields.scalars('apiVersions').map(({ text }) => text),
      includeCRDs: fields.flag('includeCRDs'),
      skipHooks: fields.flag('skipHooks'),
      skipTests: fields.flag('skipTests'),
      debug: fields.flag('debug'),
    },
    place,
  );
  const documents = helmOutput(scope.build, `(helm template ${fields.text('name')})`, output, values).documents(
    'chart',
  );
  const objects = withCopiesOfSecretsMarked(objectsIn(documents, scope.settings));
  const chartNamespace = fields.text('namespace') ? fields.scalar('namespace') : undefined;
  return objects.map((doc) => ({
    doc,
    behavior: 'create',
    wantsHash: false,
    tracked: false,
    fromHelm: true,
    chartNamespace,
  }));
}

/** A chart may print one of its values into a Secret and into other objects too, and shows no trace of that. */
function withCopiesOfSecretsMarked(objects: readonly MapNode[]): MapNode[] {
  const texts = secretValues(objects.filter(isSecretKind)).filter(isDistinctive);
  return objects.map((doc) => markContaining(doc, texts));
}

function helmOf({ build }: Scope, place: Place): Helm {
  if (!build.operator['enable-helm']) {
    const hint = 'Pass --enable-helm, or have the operator set KUSTARD_ENABLE_HELM=true.';
    throw new KustardError('this chart needs Helm, which is not enabled', place, hint);
  }
  if (!build.request.host?.helm) throw new KustardError('this build cannot run helm', place);
  return build.request.host.helm;
}

/** As in kustomize, a chart that is already where it would be pulled to is used as it is. */
async function findChart(scope: Scope, helm: Helm, entry: ChartEntry): Promise<FoundChart> {
  const { fields } = entry;
  const [name, version, repo] = [fields.text('name'), fields.text('version'), fields.text('repo')];
  const localPath = posix.join(entry.chartHome.text || 'charts', version && repo ? `${name}-${version}` : '', name);
  const found = scope.folder.find(localPath);
  if (found.kind === 'folder') return { files: scope.folder.files, path: found.path, localPath, pulled: false };
  if (name.includes('://')) {
    const hint = 'Put the address in repo, and only the last part of it in name.';
    throw new KustardError("a chart's name cannot be a URL", fields.place('name'), hint);
  }
  if (!repo) {
    // This throws the usual error, with a suggestion, unless a file stands there.
    scope.folder.resolve(localPath, fields.place('name'));
    throw new KustardError(`the chart ${localPath} is a file, not a folder`, fields.place('name'));
  }
  const chart = { repo, name, version, devel: fields.flag('devel'), logins: registryLogins(scope, entry) };
  return { ...(await helm.pull(chart, fields.node)), localPath, pulled: true };
}

/** All that is taken from `configHome`. The rest of it could make helm run programs or write into the tree. */
function registryLogins({ build, folder }: Scope, { configHome }: ChartEntry): Uint8Array | undefined {
  if (!configHome.text) return undefined;
  const found = folder.find(posix.join(configHome.text, 'registry/config.json'));
  if (found.kind === 'outside') {
    const hint =
      "Leave it out. The operator can give helm logins with HELM_REGISTRY_CONFIG in the sidecar's environment.";
    throw new KustardError('configHome is outside the repository', configHome, hint);
  }
  return found.kind === 'file' ? openFound(build, folder, found, configHome).bytes() : undefined;
}
