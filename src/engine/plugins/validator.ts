import { KustardError } from '../../diagnostics/error.js';
import { showIdentity } from '../../kubernetes/identity.js';
import { setAt, withStringPairs } from '../../resource/metadata.js';
import { sameValue } from '../../yaml/equal.js';
import type { MapNode } from '../../yaml/tree.js';
import type { Step, Transform } from '../scope/step.js';

function comparable(doc: MapNode): MapNode {
  const unmarked = setAt(doc, ['metadata', 'labels', 'validated-by'], undefined);
  return withStringPairs(withStringPairs(unmarked, 'labels'), 'annotations');
}

/** A transformer that may add the label `validated-by`, and change nothing else. */
export function validating({ run, place }: Step<Transform>): Step<Transform> {
  const validate: Transform = async (set) => {
    const before = new Map(Array.from(set, (resource) => [resource, resource.doc]));
    await run(set);
    const changed = [...before.keys(), ...set].find((resource) => {
      const old = before.get(resource);
      return (
        !old || !set.has(resource) || (old !== resource.doc && !sameValue(comparable(old), comparable(resource.doc)))
      );
    });
    if (changed) {
      throw new KustardError(
        `a validator may not change objects, but this one changes ${showIdentity(changed.id)}`,
        place,
      );
    }
  };
  return { run: validate, place, origins: [] };
}
