/** What the plugin answers. The stock server's commands and `kustard serve` both come through here. */

import { KustardError } from '../diagnostics/error.js';
import { build, check } from '../engine/build.js';
import type { Helm, Host } from '../engine/interfaces/host.js';
import type { BuildRequest, BuildResult } from '../engine/interfaces/request.js';
import { readKustomizationFile } from '../engine/kustomization/locate.js';
import type { PluginCall } from './call.js';
import { applyOptions } from './edit.js';
import type { KustomizeOptions } from './options.js';
import { readParameters } from './parameters.js';
import { substitutionVariables } from './variables.js';

export { announce, type ParameterAnnouncement } from './announce.js';
export type { PluginCall } from './call.js';
export { type DiscoveryMode, matches } from './discovery.js';

export async function generate(call: PluginCall): Promise<BuildResult> {
  const result = await build(requestFor(call));
  if (!result.objects.length && !result.settings['allow-empty']) {
    throw new KustardError(
      `the kustomization in ${call.files.show(call.path)} gives no objects, and pruning would delete the application`,
      readKustomizationFile(call.files, call.path),
      'If that is meant, set the parameter allow-empty or the annotation kustard/allow-empty to "true".',
    );
  }
  return result;
}

/** Checks that the application loads, and fetches its remote sources into the cache. */
export async function prepare(call: PluginCall): Promise<void> {
  await check(requestFor(call));
}

function requestFor(call: PluginCall): BuildRequest {
  const { files, path, env, operator, defaults, host, cache, signal, trace } = call;
  const { settings, options } = readParameters(env);
  return {
    files,
    path,
    defaults,
    settings: { ...call.settings, ...settings },
    operator,
    variables: substitutionVariables(env),
    edit: (kustomization) => applyOptions(kustomization, options, call),
    host: host && withHelmVersions(host, options),
    cache,
    signal,
    trace,
  };
}

/** A chart's own versions come first, then the Application's. The host falls back on the operator's and the cluster's. */
function withHelmVersions(host: Host, { kubeVersion = '', apiVersions = [] }: KustomizeOptions): Host {
  const { helm } = host;
  if (!helm) return host;
  const template: Helm['template'] = (release, place) => {
    const versions = {
      kubeVersion: release.kubeVersion || kubeVersion,
      apiVersions: release.apiVersions.length ? release.apiVersions : apiVersions,
    };
    return helm.template({ ...release, ...versions }, place);
  };
  return { ...host, helm: { pull: (chart, place) => helm.pull(chart, place), template } };
}
