import { KustardError } from '../../diagnostics/error.js';
import type { FieldSpec } from '../../kubernetes/fields/field-spec.js';
import { fitsGvk } from '../../kubernetes/identity.js';
import { hintForMissing } from '../../resource/describe.js';
import { editField, type FieldEdit } from '../../resource/paths/edit-field.js';
import { Scalar } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Transform } from '../scope/step.js';
import { singleValue } from './single-value.js';

export const REPLICA_FIELDS = ['name', 'count'] as const;

export function setReplicas(entry: Fields<(typeof REPLICA_FIELDS)[number]>, specs: readonly FieldSpec[]): Transform {
  const [name, count] = [entry.text('name'), String(entry.integer('count'))];
  const { source, offset } = entry.place('count');
  const write: FieldEdit = (node) => {
    const old = singleValue(node, 'the replica count');
    // As in kustomize, a count that stood in quotes stays in them.
    return old?.typing === 'quoted'
      ? new Scalar(count, 'string', old.style, source, offset, 'quoted')
      : new Scalar(count, 'int', 'plain', source, offset);
  };
  return (set) => {
    const named = set.candidates('name', name);
    let found = false;
    for (const spec of specs) {
      for (const resource of set.filter([named], (one) => one.everHad((id) => id.name === name && fitsGvk(id, spec)))) {
        found = true;
        if (fitsGvk(resource.id, spec))
          set.update(resource, editField(resource.doc, spec, true, write), { step: 'replicas', place: entry.node });
      }
    }
    if (found) return;
    const kinds = [...new Set(specs.map(({ kind }) => kind))].join(', ');
    const hint =
      named.size > 0
        ? 'For an Argo Rollout, turn crd-aware on; other kinds need configurations.'
        : hintForMissing(set, { kind: '', name });
    throw new KustardError(`replicas names ${name}, which is none of the build's ${kinds}`, entry.node, hint);
  };
}
