import type { Place } from '../../diagnostics/place.js';
import { type FieldConfig, mergeSpecs } from '../../kubernetes/fields/field-config.js';
import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import type { PairsField } from '../../quirks/shared-labels.js';
import type { Scalar } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import { readFieldSpecs } from '../scope/configurations.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';
import { OwnPods } from './foreign-selectors.js';

export const LABEL_FIELDS = ['pairs', 'includeSelectors', 'includeTemplates', 'fields'] as const;

const OWN_LABELS = [fieldSpec({}, 'metadata/labels', true)];

/** Where an entry of `labels` goes. */
export function labelSpecs(entry: Fields<(typeof LABEL_FIELDS)[number]>, config: FieldConfig): readonly FieldSpec[] {
  const [selectors, templates] = [entry.flag('includeSelectors'), entry.flag('includeTemplates')];
  const lists = selectors ? [config.commonLabels] : templates ? [config.templateLabels, OWN_LABELS] : [OWN_LABELS];
  return [config.labels, ...lists].reduce(
    (all, more) => mergeSpecs(all, more, entry.node),
    readFieldSpecs(entry, 'fields'),
  );
}

/** Adds labels or annotations at each place that the specs name. */
export function addPairs(
  scope: Scope,
  field: PairsField,
  pairs: readonly (readonly [string, Scalar])[],
  specs: readonly FieldSpec[],
  place: Place,
): Transform {
  const cause = { step: field, place };
  return (set) => {
    if (pairs.length === 0) return;
    const added = scope.newPairs(field, pairs, specs, place);
    const isForAll = specs.some(({ kind, create }) => create && !kind);
    scope.build.expect(added, isForAll ? set.size : 1, place);
    const hasSelectors = specs.some(({ path }) => /selector/i.test(path));
    const pods = field === 'labels' && hasSelectors ? new OwnPods(scope, set, added, specs, place) : undefined;
    for (const resource of set) {
      scope.write(set, resource, cause, (draft) => {
        if (field === 'annotations') draft.doc = resource.docWithAnnotations;
        draft.addPairs(specs, added, field, pods && ((spec, old) => pods.accepts(resource, spec, old)));
      });
    }
  };
}
