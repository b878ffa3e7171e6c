import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { type FieldConfig, mergeSpecs } from '../../kubernetes/fields/field-config.js';
import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { typingOfText, withTyping } from '../../quirks/typing.js';
import type { PairsField } from '../../resource/metadata.js';
import { overwrite } from '../../resource/overwrite.js';
import { editFields, type FieldEdit } from '../../resource/paths/edit-field.js';
import { isNull, type MapNode, mapNode, type Node, Scalar } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import { readFieldSpecs } from '../scope/configurations.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';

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
  { build }: Scope,
  field: PairsField,
  pairs: readonly (readonly [string, Scalar])[],
  specs: readonly FieldSpec[],
  place: Place,
): Transform {
  const { sharedLabels } = build;
  const cause = { step: field, place };
  const size = pairs.reduce((sum, [key, value]) => sum + key.length + value.text.length, 0);
  return (set) => {
    if (pairs.length === 0) return;
    const shared = pairs.map(([key, { text, style, source, offset }]) => {
      const value = new Scalar(text, 'string', style, source, offset, typingOfText(text));
      return [key, specs.length > 1 ? sharedLabels.share(value, field) : value] as const;
    });
    const whole = mapNode(shared, place);
    const add: FieldEdit = (node) => {
      if (node && isNull(node)) return node;
      build.charge(size, place);
      if (!node) return whole;
      if (node.kind !== 'map') throw new KustardError(`${field} cannot be added here, where no map stands`, node);
      return shared.reduce((map: MapNode, [key, value]) => {
        const old = map.get(key);
        // In kustomize, the places that get the value anew take the quotes of the last one that had it.
        if (old?.kind === 'scalar')
          sharedLabels.write(value, () => (old.typing === 'quoted' ? withTyping(value, 'quoted') : value));
        const write = (current: Node): Scalar => overwrite(current, value.text, value);
        return map.set(key, !old ? value : old.kind === 'scalar' ? sharedLabels.write(old, write) : write(old));
      }, node);
    };
    for (const resource of set) {
      const doc = field === 'annotations' ? resource.docWithAnnotations : resource.doc;
      set.update(resource, sharedLabels.settle(editFields(doc, resource.id, specs, true, add)), cause);
    }
  };
}
