import { KustardError } from '../diagnostics/error.js';
import type { Warning } from '../diagnostics/warning.js';
import { build } from '../engine/build.js';
import type { FileTree } from '../engine/interfaces/files.js';
import type { BuildResult } from '../engine/interfaces/request.js';
import { field } from '../engine/kustomization/field-names.js';
import { variableWarnings } from './apply-options.js';
import type { PluginCall } from './call.js';
import { matches } from './discovery.js';
import { generate } from './generate.js';
import { requestFor } from './request.js';
import { renderDirectory } from './source/directory.js';
import { type ApplicationSource, detectedType, explicitType, type SourceType } from './source/source.js';

/** How Argo CD renders a source, with its override files merged in, if discovery does not claim it. */
export function sourceType(source: ApplicationSource, files: FileTree, path: string): SourceType {
  return explicitType(source) ?? (source.chart ? 'helm' : detectedType(files, path));
}

/** The objects of a source, with its override files merged in. A `plugin` section is taken to mean kustard. */
export async function renderSource(source: ApplicationSource, call: PluginCall): Promise<BuildResult> {
  const request = requestFor(call, { settings: {}, options: source.kustomize?.options ?? {} });
  switch (sourceType(source, call.files, call.path)) {
    case 'plugin':
      return generate({ ...call, parameters: source.plugin?.parameters });
    case 'kustomize': {
      const result = await build(request);
      const ofOptions = variableWarnings(source.kustomize?.options ?? {}, call.env);
      return { ...result, warnings: [...lostMark(source, call), ...ofOptions, ...result.warnings] };
    }
    case 'directory':
      return renderDirectory(request, source.directory);
    case 'helm':
      throw new KustardError('the source is a Helm chart', source.node);
  }
}

/** Argo CD asks no plugin about a source with a `kustomize` section, so only a look from outside can tell of this. */
function lostMark({ kustomize, node }: ApplicationSource, call: PluginCall): Warning[] {
  const place = field(node, 'kustomize');
  if (!place || kustomize?.version === 'kustard' || !matches(call, 'marked')) return [];
  const message = 'this section gives the app to native kustomize, although its kustomization has kustard/enabled';
  return [{ code: 'fault', message, place, hint: 'Make these changes in the kustomization, as with kustard edit.' }];
}
