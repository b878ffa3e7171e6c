import { showPlace } from '../diagnostics/place.js';
import { didYouMean } from '../diagnostics/suggest.js';
import { apiVersionOf, showIdentity } from '../kubernetes/identity.js';
import type { Resource } from './resource.js';
import type { ResourceSet } from './resource-set.js';

/** Objects with the places where they were written, for a message. */
export function showAll(resources: readonly Resource[]): string {
  const shown = resources.slice(0, 5).map(({ id, place, layer }, _, all) => {
    const sibling = all.find((other) => other.layer !== layer && showPlace(other.place) === showPlace(place));
    const fork = sibling && layer.forkFrom(sibling.layer);
    return `${showIdentity(id)} (${showPlace(place)}${fork ? `, through ${showPlace(fork)}` : ''})`;
  });
  return shown.join(', ') + (resources.length > shown.length ? ` and ${resources.length - shown.length} more` : '');
}

/** What to suggest when no object has an identity. */
export function hintForMissing(set: ResourceSet, { kind, name }: { kind: string; name: string }): string | undefined {
  const ofKind = [...set].filter(({ id }) => !kind || id.kind === kind);
  const namesake = ofKind.find((resource) => resource.everHad((id) => id.name === name));
  if (namesake)
    return `There is ${showAll([namesake])}, with the apiVersion ${apiVersionOf(namesake.id)}. Check that, and the namespace.`;
  if (ofKind.length === 0) return didYouMean(kind, new Set(Array.from(set, ({ id }) => id.kind)));
  return didYouMean(
    name,
    ofKind.flatMap(({ id, originalId }) => (id.isSecret ? [] : [originalId.name, id.name])),
  );
}
