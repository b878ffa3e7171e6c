import { KustardError } from '../../diagnostics/error.js';
import type { FieldSpec } from '../../kubernetes/fields/field-spec.js';
import { fitsGvk } from '../../kubernetes/identity.js';
import { hintForMissing } from '../../resource/describe.js';
import { scalarNode } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';

export const REPLICA_FIELDS = ['name', 'count'] as const;

export function setReplicas(
  scope: Scope,
  entry: Fields<(typeof REPLICA_FIELDS)[number]>,
  specs: readonly FieldSpec[],
): Transform {
  const name = entry.text('name');
  const count = scalarNode({ text: String(entry.integer('count')), type: 'int', place: entry.place('count') });
  const cause = { step: 'replicas', place: entry.node } as const;
  return (set) => {
    const named = set.candidates('name', name);
    let found = false;
    for (const spec of specs) {
      for (const resource of set.filter([named], (one) => one.everHad((id) => id.name === name && fitsGvk(id, spec)))) {
        found = true;
        scope.write(set, resource, cause, (draft) => draft.setValue([spec], count));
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
