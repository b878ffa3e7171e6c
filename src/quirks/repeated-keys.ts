/** YAML forbids a repeated key, but kustomize and Helm take some, and each of their readers in its own way. */
import type { Warning } from '../diagnostics/warning.js';
import type { Winner } from '../yaml/read/maps.js';
import type { KeyPath, ReadOptions } from '../yaml/read.js';

/** What a file is read for. A `patch with a target` may also be an entry of `patchesStrategicMerge`. */
export type Purpose = 'configuration' | 'objects' | 'patch' | 'patch with a target' | 'chart';

/** Two objects without a --- between them, of which one would be lost whole. */
function areTwoObjects(keys: readonly string[]): boolean {
  return ['kind', 'metadata'].every((key) => keys.indexOf(key) !== keys.lastIndexOf(key));
}

function winner(purpose: Purpose, path: KeyPath, key: string): Winner | undefined {
  const inObject = [...(path[0] === 'items' ? path.slice(2) : path), key];
  const [top, field] = inObject;
  // kustomize reads these maps as text and sets them anew, into the second map if there is one.
  const isSetAnew = field === 'annotations' || (field === 'labels' && purpose === 'patch with a target');
  if (top === 'metadata' && isSetAnew) {
    if (inObject.length === 3) return 'last';
    if (inObject.length === 2 && purpose !== 'patch') return 'both';
  }
  if (purpose === 'objects') return undefined;
  const isJsonPatch = top === undefined;
  return isJsonPatch || purpose === 'chart' ? 'last' : 'first';
}

function outcome(counts: Winner, purpose: Purpose): string {
  if (counts === 'both') return 'The two are joined, and the first wins where they differ, as in kustomize';
  return `Only the ${counts} value counts, as in ${purpose === 'chart' ? 'Helm' : 'kustomize'}`;
}

/** Settles repeated keys as the reader for that purpose does, and adds a warning for each. */
export function repeatRule(purpose: Purpose, warnings: Warning[]): ReadOptions['onRepeat'] {
  return (error, path, key, keys) => {
    const isRefused = purpose === 'configuration' || (path.length === 0 && areTwoObjects(keys));
    const counts = isRefused ? undefined : winner(purpose, path, key);
    if (!counts) throw error;
    warnings.push({ code: 'skipped', message: `${error.reason}. ${outcome(counts, purpose)}`, place: error.place });
    return counts;
  };
}
