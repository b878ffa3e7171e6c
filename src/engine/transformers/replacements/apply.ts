import { looseValue } from '../../../quirks/typing.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import type { Selector } from '../../../resource/select/selector.js';
import { Scalar } from '../../../yaml/tree.js';
import type { Fields } from '../../kustomization/fields.js';
import { warnOfCopiedState } from '../../scope/build-annotations.js';
import type { Scope } from '../../scope/scope.js';
import type { Transform } from '../../scope/step.js';
import { reportNoMatch } from '../selector.js';
import { OpenTexts } from './open-texts.js';
import { keyBefore, type Replacement, readReplacements, type TargetSpec } from './read.js';
import { findSource, LiveSource } from './source.js';
import { writeField } from './target.js';

export function replacementEntries(scope: Scope, fields: Fields<'replacements'>): Transform {
  return async (set) => {
    const texts = new OpenTexts(scope, set);
    for (const replacement of await readReplacements(scope, fields)) applyReplacement(scope, set, replacement, texts);
    texts.closeAll();
  };
}

/** In kustomize a `reject` entry turns an object away by its identity or by its labels and annotations: either is enough. */
function rejects(scope: Scope, entry: Selector, resource: Resource): boolean {
  const byIdentity = entry.namesIdentity && entry.fitsAnyIdentity(resource);
  const byPairs = entry.namesPairs && entry.fitsPairs(resource.doc);
  if (!entry.namesIdentity || !entry.namesPairs || byIdentity === byPairs) return byIdentity || byPairs;
  const repair = 'reject-both';
  if (scope.repairs(repair)) return false;
  const message = 'this entry also rejects objects that fit only its selector, or only the rest of it, as in kustomize';
  scope.build.warn({ code: 'fault', message, place: entry.place, repair });
  return true;
}

function selectTargets(scope: Scope, set: ResourceSet, { select, reject }: TargetSpec): Resource[] {
  const selected = set.filter(
    select.candidates(set),
    (resource) => select.fitsAnyIdentity(resource) && select.fitsPairs(resource.doc),
  );
  return selected.filter((resource) => !reject.some((entry) => rejects(scope, entry, resource)));
}

function applyReplacement(scope: Scope, set: ResourceSet, { source, targets }: Replacement, texts: OpenTexts): void {
  const from =
    source instanceof Scalar ? undefined : new LiveSource(scope, findSource(scope, set, source), source, texts);
  const given = source instanceof Scalar ? looseValue(source, false) : undefined;
  for (const target of targets) {
    const selected = selectTargets(scope, set, target);
    if (selected.length === 0) reportNoMatch(scope, set, "the replacement's target", target.select);
    for (const resource of selected) {
      scope.build.checkpoint(target.select.place);
      for (const path of target.paths) {
        const value = from?.value ?? (given as Scalar);
        if (from?.holdsBuildState) warnOfCopiedState(scope.build, path.place, keyBefore(path, []));
        if (!texts.takes(resource, path, target.options, value)) {
          const cause = { step: 'replacement', place: path.place } as const;
          scope.write(set, resource, cause, (draft) => writeField(scope, draft, path, target.options, value));
        }
        from?.noteWrite(resource, path);
      }
    }
  }
}
