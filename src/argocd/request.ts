import type { Helm, Host } from '../engine/interfaces/host.js';
import type { BuildRequest } from '../engine/interfaces/request.js';
import { textOf } from '../yaml/tree.js';
import { applyOptions } from './apply-options.js';
import type { PluginCall } from './call.js';
import type { Parameters } from './parameters.js';
import type { KustomizeOptions } from './source/options.js';
import { normalizeKubeVersion, substitutionVariables } from './variables.js';

/** What the engine is asked for an Application. */
export function requestFor(call: PluginCall, { settings, options }: Parameters): BuildRequest {
  const { env, host, parameters: _, ...passedOn } = call;
  return {
    ...passedOn,
    settings: { ...call.settings, ...settings },
    variables: substitutionVariables(env),
    edit: (kustomization) => applyOptions(kustomization, options, call),
    host: withHelmVersions(host, options),
  };
}

/** A chart's own versions come first, then the Application's. The host falls back on the operator's and the cluster's. */
function withHelmVersions(host: Host | undefined, options: KustomizeOptions): Host | undefined {
  const helm = host?.helm;
  if (!helm) return host;
  const template: Helm['template'] = (release, place) => {
    const versions = {
      kubeVersion: release.kubeVersion || normalizeKubeVersion(textOf(options.kubeVersion), options.kubeVersion),
      apiVersions: release.apiVersions.length ? release.apiVersions : (options.apiVersions ?? []).map(textOf),
    };
    return helm.template({ ...release, ...versions }, place);
  };
  return { ...host, helm: { pull: (chart, place) => helm.pull(chart, place), template } };
}
