import { lookup } from '../../../resource/paths/lookup.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { resolvePlain } from '../../../yaml/scalars.js';
import { type Node, Scalar } from '../../../yaml/tree.js';
import type { Fields } from '../../kustomization/fields.js';
import type { Scope } from '../../scope.js';
import type { Transform } from '../../step.js';
import { reportNoMatch } from '../selector.js';
import { type Replacement, readReplacements, type SourceSpec, type TargetSpec } from './read.js';
import { findSource, readSource } from './source.js';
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

function givenValue({ text, style, source, offset }: Scalar): Scalar {
  const type = resolvePlain(text);
  return new Scalar(text, type === 'timestamp' ? 'string' : type, style, source, offset, 'loose');
}

function applyReplacement(scope: Scope, set: ResourceSet, { source, targets }: Replacement): void {
  const from = source instanceof Scalar ? undefined : findSource(scope, set, source);
  const spec = source as SourceSpec;
  let value: Node = from ? readSource(scope, from, spec) : givenValue(source as Scalar);
  for (const target of targets) {
    const selected = selectTargets(set, target);
    if (selected.length === 0) reportNoMatch(scope, set, "the replacement's target", target.select);
    for (const resource of selected) {
      scope.build.checkpoint(target.select.place);
      resource.holdsLinks ||= value.kind === 'scalar' ? value.links !== undefined : (from?.holdsLinks ?? false);
      for (const path of target.paths) {
        set.update(resource, writeField(scope, resource, path, target.options, value), {
          step: 'replacement',
          place: path.place,
        });
        // In kustomize, a replacement that overwrites its own source goes on with the new value.
        if (resource === from && !spec.options.delimiter && lookup(from.doc, spec.path.parts))
          value = readSource(scope, from, spec);
      }
    }
  }
}
