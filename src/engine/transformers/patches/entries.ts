/** The spellings of a patch in a kustomization or a plugin. */

import { KustardError } from '../../../diagnostics/error.js';
import type { Place } from '../../../diagnostics/place.js';
import type { Purpose } from '../../../quirks/repeated-keys.js';
import { type ListNode, type Node, type Scalar, stringNode } from '../../../yaml/tree.js';
import type { Fields } from '../../kustomization/fields.js';
import { objectsIn } from '../../load/objects.js';
import { readInline } from '../../load/read-file.js';
import { expandEntry } from '../../scope/entries.js';
import { isInline } from '../../scope/fill-configuration.js';
import type { Scope } from '../../scope/scope.js';
import type { Transform } from '../../scope/step.js';
import { readSelector, reportNoMatch } from '../selector.js';
import { applyJsonPatch } from './json-patch.js';
import { applyMergePatch, namedTargets } from './merge-patch.js';

export const PATCH_FIELDS = ['path', 'patch', 'target', 'options'] as const;

/** The documents of each file that a path names, or of the inline text. */
async function readPatches(
  scope: Scope,
  path: Scalar,
  inline: Scalar,
  place: Place,
  purpose: Purpose,
): Promise<(readonly Node[])[]> {
  const hasText = inline.text.trim() !== '';
  if (hasText === (path.text !== ''))
    throw new KustardError('a patch needs either a path or its text, and not both', place);
  if (hasText) return [readInline(scope.build, inline, purpose)];
  const files = await Promise.all(expandEntry(scope, path).map((entry) => scope.open(entry)));
  return files.map((file) => file.documents(purpose));
}

function operationsIn(scope: Scope, [first, second]: readonly Node[]): ListNode | undefined {
  if (first?.kind !== 'list') return undefined;
  if (second)
    scope.skipOrRefuse(new KustardError('a JSON patch is one document, and kustomize ignores this second one', second));
  return first;
}

/** An entry of `patches`: either kind, with or without a target. */
export function patchEntry(scope: Scope, entry: Fields<(typeof PATCH_FIELDS)[number]>): Transform {
  const place = entry.node;
  const selector = entry.get('target') && readSelector(scope, entry, 'target');
  const options = entry.child('options', ['allowNameChange', 'allowKindChange']);
  const allows = { name: options.flag('allowNameChange'), kind: options.flag('allowKindChange') };
  const written = entry.scalar('patch');
  // kustomize trims the text, so a block at its end loses the last line end.
  const inline = scope.build.once(patchEntry, written, () =>
    stringNode(written.text.trimEnd(), written, written.style),
  );
  return async (set) => {
    for (const documents of await readPatches(
      scope,
      entry.scalar('path'),
      inline,
      place,
      selector ? 'patch with a target' : 'patch',
    )) {
      const operations = operationsIn(scope, documents);
      const patches = operations ? [] : objectsIn(documents, scope.settings);
      if (documents.length === 0) scope.warnOf(new KustardError('the patch is empty, and changes nothing', place));
      if (!selector) {
        if (operations?.items.length) throw new KustardError('a JSON patch needs a target', place);
        for (const patch of patches)
          applyMergePatch(scope, set, namedTargets(scope, set, patch), patch, { place, allows });
        continue;
      }
      if (patches[1])
        throw new KustardError('a patch with a target must be one document', patches[1], 'Give each its own entry.');
      const targets = selector.select(set);
      if (targets.length === 0 && !scope.isOptional(entry.node))
        reportNoMatch(scope, set, "the patch's target", selector);
      if (operations?.items.length) applyJsonPatch(scope, set, targets, operations, { place, remembers: true });
      else if (patches[0]) applyMergePatch(scope, set, targets, patches[0], { place, allows, pairsAsText: true });
    }
  };
}

/** An entry of `patchesJson6902`. */
export function jsonPatchEntry(scope: Scope, entry: Fields<'path' | 'target'>, inline: Scalar): Transform {
  const place = entry.node;
  const selector = readSelector(scope, entry, 'target');
  if (!selector.spec.name) throw new KustardError("the patch's target needs a name", entry.place('target'));
  return async (set) => {
    for (const documents of await readPatches(scope, entry.scalar('path'), inline, place, 'patch')) {
      const operations = operationsIn(scope, documents);
      if (!operations?.items.length)
        throw new KustardError('a JSON patch must be a list of operations', documents[0] ?? place);
      const targets = selector.select(set);
      if (targets.length === 0 && !scope.isOptional(entry.node))
        reportNoMatch(scope, set, "the patch's target", selector);
      applyJsonPatch(scope, set, targets, operations, { place, remembers: false });
    }
  };
}

/** `patchesStrategicMerge`, where each entry is a path or a patch's text. */
export function mergePatchEntries(scope: Scope, entries: readonly Scalar[]): Transform {
  return async (set) => {
    let count = 0;
    for (const entry of entries) {
      const none = stringNode('');
      if (!entry.text.trim()) continue;
      for (const documents of await readPatches(
        scope,
        isInline(entry) ? none : entry,
        isInline(entry) ? entry : none,
        entry,
        'patch with a target',
      )) {
        for (const patch of objectsIn(documents, scope.settings)) {
          applyMergePatch(scope, set, namedTargets(scope, set, patch), patch, { place: entry, pairsAsText: true });
          count++;
        }
      }
    }
    if (count === 0) throw new KustardError('the strategic merge patches are all empty', entries[0]);
  };
}
