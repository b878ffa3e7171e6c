import { KustardError } from '../diagnostics/error.js';
import { field } from '../engine/kustomization/field-names.js';
import { kustomizationFiles, readKustomizationFile } from '../engine/kustomization/locate.js';
import { nodeAt, textOf } from '../yaml/tree.js';
import type { PluginCall } from './call.js';
import { PARAMETERS_VARIABLE } from './parameters.js';

export type DiscoveryMode = 'marked' | 'requested' | 'all' | 'off';

const MARK = 'kustard/enabled';
const MARK_IN_TEXT = /^[^#\n]*kustard\/enabled["']?[ \t]*:[ \t]*["']?true\b/im;

/** Whether discovery claims the application. */
export function matches(call: PluginCall, mode: DiscoveryMode): boolean {
  const { files, path, env } = call;
  if (mode === 'off') return false;
  const candidates = kustomizationFiles(files, path);
  if (!candidates.length) return false;
  if (mode === 'all' || (mode === 'requested' && env.has(PARAMETERS_VARIABLE))) return true;
  try {
    const annotations = field(field(readKustomizationFile(files, path), 'metadata'), 'annotations');
    return textOf(nodeAt(annotations, MARK)).toLowerCase() === 'true';
  } catch (error) {
    if (!(error instanceof KustardError)) throw error;
    // Argo CD skips a plugin that fails here, and would render a marked app natively, without a word.
    return candidates.some(
      (file) =>
        file.size <= call.operator['max-file-size'] &&
        MARK_IN_TEXT.test(new TextDecoder().decode(files.read(file.path))),
    );
  }
}
