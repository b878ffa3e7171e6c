import { NOWHERE } from '../../diagnostics/place.js';
import { CLUSTER } from '../../kubernetes/identity.js';
import { isBuiltinGroup } from '../../kubernetes/merging/scopes.js';
import { setAt } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { isRepaired } from '../../settings/repairs.js';
import { stringNode } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';

function knowsScope({ id, settings }: Resource): boolean {
  return isBuiltinGroup(id.group) ? isRepaired(settings, 'cluster-scopes') : settings['crd-aware'];
}

/**
 * Takes back the namespace that steps gave to cluster-wide kinds which kustomize does not know. This comes last, so
 * that patches and references which were written for kustomize still fit, and every CRD has been seen.
 */
export function restoreClusterWide(build: BuildContext, set: ResourceSet): void {
  const misplaced = [...set].filter((resource) => {
    const { id, originalId } = resource;
    if (!id.namespace || id.effectiveNamespace === CLUSTER || originalId === id) return false;
    return knowsScope(resource) && build.catalog.isClusterWide(id);
  });
  for (const resource of misplaced) {
    const written = resource.originalId.effectiveNamespace;
    if (written === resource.id.namespace && written !== 'default') continue;
    const namespace = written === 'default' || written === CLUSTER ? undefined : stringNode(written, resource.place);
    build.write(set, resource, { step: 'namespace', place: NOWHERE }, (draft) => {
      draft.doc = setAt(draft.doc, ['metadata', 'namespace'], namespace);
    });
  }
  if (misplaced.length > 0) set.checkCollisions();
}
