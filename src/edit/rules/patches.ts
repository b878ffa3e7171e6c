import { KustardError } from '../../diagnostics/error.js';
import { field } from '../../engine/kustomization/field-names.js';
import { SELECTOR_FIELDS } from '../../resource/select/selector.js';
import type { MapNode, Node } from '../../yaml/tree.js';
import { listField, textField, withListField } from './fields.js';

export function addPatches(kustomization: MapNode, entries: readonly Node[]): MapNode {
  const stray = entries.find((entry) => !field(entry, 'patch') && !field(entry, 'path'));
  if (stray) {
    const hint = 'Write it as in a kustomization: {target: {kind: Deployment}, patch: "…"}';
    throw new KustardError('an entry of patches needs a patch or a path', stray, hint);
  }
  return withListField(kustomization, 'patches', [...listField(kustomization, 'patches'), ...entries]);
}

/** Without the entries that have this one's patch and target, and no options. The same tree if there are none. */
export function removePatch(kustomization: MapNode, entry: Node): MapNode {
  const entries = listField(kustomization, 'patches');
  const rest = entries.filter((other) => summaryOf(other) !== summaryOf(entry));
  return rest.length === entries.length ? kustomization : withListField(kustomization, 'patches', rest);
}

function summaryOf(entry: Node): string {
  const target = field(entry, 'target');
  const selector = target && SELECTOR_FIELDS.map((name) => textField(target, name));
  return JSON.stringify([textField(entry, 'path'), textField(entry, 'patch'), selector, !field(entry, 'options')]);
}
