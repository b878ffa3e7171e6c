import { hintForMissing } from '../../resource/describe.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { SELECTOR_FIELDS, Selector, type SelectorSpec } from '../../resource/select/selector.js';
import type { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';

export function toSelector(scope: Scope, fields: Fields<(typeof SELECTOR_FIELDS)[number]>): Selector {
  const annotations = fields.text('annotationSelector');
  if (
    /internal\.config\.kubernetes\.io\//.test(annotations) ||
    (scope.origin && /config\.kubernetes\.io\/(origin|transformations)/.test(annotations))
  ) {
    const message =
      'kustomize would match this selector against the annotations that it adds during a build, and kustard adds none';
    scope.build.warn({ code: 'kept', message, place: fields.place('annotationSelector') });
  }
  const spec = Object.fromEntries(SELECTOR_FIELDS.map((field) => [field, fields.text(field)])) as SelectorSpec;
  return new Selector(spec, fields.node, (field) => fields.place(field));
}

export function readSelector<Name extends string>(scope: Scope, fields: Fields<Name>, name: Name): Selector {
  return toSelector(scope, fields.child(name, SELECTOR_FIELDS));
}

/** A hint looks at every object, so only a build's first few warnings get one. */
const MOST_HINTS = 20;

export function reportNoMatch(scope: Scope, set: ResourceSet, what: string, selector: Selector): void {
  const wantsHint = scope.settings.strict || scope.build.warnings.length < MOST_HINTS;
  scope.noMatch(
    `${what} ${selector} matches no object`,
    selector.place,
    wantsHint ? hintForMissing(set, selector.spec) : undefined,
  );
}
