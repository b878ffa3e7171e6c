import type { Release, RemoteChart } from '../../engine/interfaces/host.js';
import type { HostOptions } from '../session/options.js';

/** A value is joined to its flag, and names stand after `--`, so that no text from a repository becomes an option. */
function flags(values: Readonly<Record<string, string | boolean | readonly string[]>>): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    if (typeof value === 'boolean') return value ? [`--${name}`] : [];
    return [value].flat().flatMap((text) => (text ? [`--${name}=${text}`] : []));
  });
}

export function pullArguments({ repo, name, version, devel }: RemoteChart, folder: string): string[] {
  const inRegistry = repo.startsWith('oci://');
  const chart = inRegistry ? `${repo.replace(/\/$/, '')}/${name}` : name;
  return [
    'pull',
    ...flags({ untar: true, untardir: folder, repo: inRegistry ? '' : repo, version, devel }),
    '--',
    chart,
  ];
}

/** The chart's entry wins over the operator's settings, and those over the cluster that Argo CD describes. */
export function templateArguments(
  release: Release,
  chart: string,
  valuesFiles: readonly string[],
  { operator, plugin }: HostOptions,
): string[] {
  const clusterVersions = plugin?.env.get('KUBE_API_VERSIONS')?.split(',') ?? [];
  const options = flags({
    'generate-name': !release.releaseName,
    namespace: release.namespace,
    'name-template': release.nameTemplate,
    values: valuesFiles,
    ...release.assignments,
    'skip-schema-validation': release.skipSchemaValidation ?? false,
    'api-versions': [release.apiVersions, operator['helm-api-versions']].find((it) => it.length > 0) ?? clusterVersions,
    'kube-version': release.kubeVersion || operator['helm-kube-version'] || (plugin?.env.get('KUBE_VERSION') ?? ''),
    'include-crds': release.includeCRDs,
    'skip-tests': release.skipTests,
    'no-hooks': release.skipHooks,
    debug: !release.secretValues && (release.debug || operator['helm-debug']),
  });
  return ['template', ...options, '--', ...(release.releaseName ? [release.releaseName] : []), chart];
}
