import { KustardError } from '../diagnostics/error.js';
import { build } from '../engine/build.js';
import type { FileTree } from '../engine/interfaces/files.js';
import type { BuildResult } from '../engine/interfaces/request.js';
import type { PluginCall } from './call.js';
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
    case 'kustomize':
      return build(request);
    case 'directory':
      return renderDirectory(request, source.directory);
    case 'helm':
      throw new KustardError('the source is a Helm chart', source.node);
  }
}
