import { looseValue } from '../../../quirks/typing.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { Scalar } from '../../../yaml/tree.js';
import type { Fields } from '../../kustomization/fields.js';
import type { Scope } from '../../scope/scope.js';
import type { Transform } from '../../scope/step.js';
import { reportNoMatch } from '../selector.js';
import { type Replacement, readReplacements, type TargetSpec } from './read.js';
import { findSource, LiveSource } from './source.js';
import { writeField } from './target.js';

export function replacementEntries(scope: Scope, fields: Fields<'replacements'>): Transform {
  return async (set) => {
    for (const replacement of await readReplacements(scope, fields)) applyReplacement(scope, set, replacement);
  };
}

/** A `reject` entry turns an object away by its identity or by its labels and annotations: either is enough. */
function selectTargets(set: ResourceSet, { select, reject }: TargetSpec): Resource[] {
  return set.filter(
    select.candidates(set),
    (resource) =>
      select.fitsAnyIdentity(resource) &&
      select.fitsPairs(resource.doc) &&
      !reject.some(
        (one) =>
          (one.namesIdentity && one.fitsAnyIdentity(resource)) || (one.namesPairs && one.fitsPairs(resource.doc)),
      ),
  );
}

function applyReplacement(scope: Scope, set: ResourceSet, { source, targets }: Replacement): void {
  const from = source instanceof Scalar ? undefined : new LiveSource(scope, findSource(scope, set, source), source);
  const given = source instanceof Scalar ? looseValue(source, false) : undefined;
  for (const target of targets) {
    const selected = selectTargets(set, target);
    if (selected.length === 0) reportNoMatch(scope, set, "the replacement's target", target.select);
    for (const resource of selected) {
      scope.build.checkpoint(target.select.place);
      for (const path of target.paths) {
        scope.write(set, resource, { step: 'replacement', place: path.place }, (draft) =>
          writeField(scope, draft, path, target.options, from?.value ?? (given as Scalar)),
        );
        from?.noteWrite(resource, path);
      }
    }
  }
}
