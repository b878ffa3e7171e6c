import { KustardError } from '../diagnostics/error.js';
import { build, check } from '../engine/build.js';
import type { BuildResult } from '../engine/interfaces/request.js';
import { readKustomizationFile } from '../engine/kustomization/locate.js';
import { textOf } from '../yaml/tree.js';
import { variableWarnings } from './apply-options.js';
import type { PluginCall } from './call.js';
import { withCutRecognized } from './cut-upload.js';
import { checkOverrideFiles } from './override-faults.js';
import { readParameters, sentParameters } from './parameters.js';
import { renderPlainFolder } from './plain-folder.js';
import { requestFor } from './request.js';
import { detectedType } from './source/source.js';
import { validateIfAsked } from './validate.js';

export async function generate(sent: PluginCall): Promise<BuildResult> {
  const { call, request, options, warnings, isPlain } = readCall(sent);
  const result = isPlain ? renderPlainFolder(request, options) : await build(request);
  if (!result.objects.length && !result.settings['allow-empty']) throw emptyResult(call, isPlain);
  await validateIfAsked(result, textOf(options.kubeVersion) || call.env.get('KUBE_VERSION'));
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

/** Checks that the application loads, and fetches its remote sources into the cache. */
export async function prepare(sent: PluginCall): Promise<void> {
  const { request, options, isPlain } = readCall(sent);
  if (isPlain) renderPlainFolder(request, options);
  else await check(request);
}

function readCall(sent: PluginCall) {
  const call = withCutRecognized(sent);
  const received = call.parameters ?? sentParameters(call.env);
  const ofOverrides = checkOverrideFiles(call, received);
  const parameters = readParameters(received);
  return {
    call,
    request: requestFor(call, parameters),
    options: parameters.options,
    warnings: [...ofOverrides, ...variableWarnings(parameters.options, call.env)],
    isPlain: detectedType(call.files, call.path) !== 'kustomize',
  };
}

function emptyResult({ files, path }: PluginCall, isPlain: boolean): KustardError {
  const subject = isPlain
    ? `${files.show(path)} has no kustomization.yaml and`
    : `the kustomization in ${files.show(path)}`;
  return new KustardError(
    `${subject} gives no objects, and pruning would delete the application`,
    readKustomizationFile(files, path),
    `If that is meant, set the parameter allow-empty ${isPlain ? '' : 'or the annotation kustard/allow-empty '}to "true".`,
  );
}
