/** What the plugin answers. The stock server's commands and `kustard serve` both come through here. */

import { KustardError } from '../diagnostics/error.js';
import { build, check } from '../engine/build.js';
import type { BuildResult } from '../engine/interfaces/request.js';
import { readKustomizationFile } from '../engine/kustomization/locate.js';
import type { PluginCall } from './call.js';
import { type Parameters, readParameters, sentParameters } from './parameters.js';
import { renderPlainFolder } from './plain-folder.js';
import { requestFor } from './request.js';
import { detectedType } from './source/source.js';

export { announce, type ParameterAnnouncement } from './announce.js';
export type { PluginCall } from './call.js';
export { type DiscoveryMode, matches } from './discovery.js';

export async function generate(call: PluginCall): Promise<BuildResult> {
  const { files, path } = call;
  const parameters = parametersOf(call);
  const request = requestFor(call, parameters);
  const isPlain = !hasKustomization(call);
  const result = isPlain ? renderPlainFolder(request, parameters.options) : await build(request);
  if (!result.objects.length && !result.settings['allow-empty']) {
    const subject = isPlain
      ? `${files.show(path)} has no kustomization.yaml and`
      : `the kustomization in ${files.show(path)}`;
    throw new KustardError(
      `${subject} gives no objects, and pruning would delete the application`,
      readKustomizationFile(files, path),
      `If that is meant, set the parameter allow-empty ${isPlain ? '' : 'or the annotation kustard/allow-empty '}to "true".`,
    );
  }
  return result;
}

/** Checks that the application loads, and fetches its remote sources into the cache. */
export async function prepare(call: PluginCall): Promise<void> {
  if (hasKustomization(call)) await check(requestFor(call, parametersOf(call)));
  else await generate(call);
}

function hasKustomization({ files, path }: PluginCall): boolean {
  return detectedType(files, path) === 'kustomize';
}

function parametersOf({ parameters, env }: PluginCall): Parameters {
  return readParameters(parameters ?? sentParameters(env));
}
