import { sameGvk, sameIdentity } from '../kubernetes/identity.js';
import type { Layer } from './layer.js';
import type { Resource } from './resource.js';

/** Whether several matches are only local copies of one object, beside at most one real object. */
export function areCopies(matches: readonly Resource[]): boolean {
  const [first] = matches;
  return (
    first !== undefined &&
    matches.filter((match) => !match.isLocal).length <= 1 &&
    matches.every(
      ({ id, originalId }) =>
        sameIdentity(id, first.id) ||
        (originalId.name === first.originalId.name && sameGvk(originalId, first.originalId)),
    )
  );
}

/** The copies that a kustomization means: its own, or else its components', its bases', its host's, or all. */
function ownCopies(copies: readonly Resource[], layer: Layer): readonly Resource[] {
  const isBelow = (copy: Resource): boolean => copy.layer.sharedDepth(layer) === layer.depth;
  const sharesHost = (copy: Resource): boolean => copy.layer.host === layer.host;
  const circles = [
    (copy: Resource) => copy.layer === layer,
    (copy: Resource) => isBelow(copy) && sharesHost(copy),
    isBelow,
    sharesHost,
  ];
  const nearest = circles.find((isInside) => copies.some(isInside));
  return nearest ? copies.filter(nearest) : copies;
}

/** The copies that a patch, a merge or a source means: the real object, if there is one, since only that is printed. */
export function meantCopies(copies: readonly Resource[], layer: Layer): readonly Resource[] {
  const real = copies.filter((copy) => !copy.isLocal);
  return real.length > 0 ? real : ownCopies(copies, layer);
}

/** The copies that serve the branch from which an object came. */
export function nearestCopies(copies: readonly Resource[], layer: Layer): readonly Resource[] {
  const depths = copies.map((copy) => copy.layer.sharedDepth(layer));
  const best = depths.reduce((a, b) => Math.max(a, b));
  const nearest = copies.filter((_, index) => depths[index] === best);
  let ancestor = layer;
  while (ancestor.parent && ancestor.depth > best) ancestor = ancestor.parent;
  return ownCopies(nearest, ancestor);
}
