/** YAML forbids a repeated key, but kustomize and Helm take some, and each of their readers in its own way. */
import type { Warning } from '../diagnostics/warning.js';
import type { KeyPath, ReadOptions } from '../yaml/read.js';

/** What a file is read for. A `patch with a target` may also be an entry of `patchesStrategicMerge`. */
export type Purpose = 'configuration' | 'objects' | 'patch' | 'patch with a target' | 'chart';

function isOwn(field: string, path: KeyPath): boolean {
  const inObject = path[0] === 'items' ? path.slice(2) : path;
  return inObject.length === 2 && inObject[0] === 'metadata' && inObject[1] === field;
}

function winner(purpose: Purpose, path: KeyPath, isNewObject: boolean): 'first' | 'last' | undefined {
  // Two objects without a --- between them would lose one whole.
  if (purpose === 'configuration' || isNewObject) return undefined;
  if (purpose === 'chart' || isOwn('annotations', path)) return 'last';
  if (purpose === 'objects') return undefined;
  const isJsonPatch = path.length > 0 && path[0] === undefined;
  return isJsonPatch || (purpose === 'patch with a target' && isOwn('labels', path)) ? 'last' : 'first';
}

/** Settles repeated keys as the reader for that purpose does, and adds a warning for each. */
export function repeatRule(purpose: Purpose, warnings: Warning[]): ReadOptions['onRepeat'] {
  return (error, path, key) => {
    const counts = winner(purpose, path, path.length === 0 && (key === 'apiVersion' || key === 'kind'));
    if (!counts) throw error;
    const message = `${error.reason}. Only the ${counts} value counts, as in ${purpose === 'chart' ? 'Helm' : 'kustomize'}`;
    warnings.push({ code: 'skipped', message, place: error.place });
    return counts;
  };
}
