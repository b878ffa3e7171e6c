import { Catalog } from '../../kubernetes/merging/catalog.js';
import { type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { objectName } from '../fields/objects.js';
import type { Difference } from './differences.js';

/**
 * Tells whether Argo CD would prune an object that was removed. An added object may be the same one in the cluster: a
 * cluster-wide kind's namespace does not count, and an object without one is in the Application's `destination`.
 */
export function pruningTest(all: readonly Difference[], destination: string): (removed: MapNode) => boolean {
  const catalog = new Catalog();
  const liveKey = (doc: MapNode): string => {
    const { group, kind, namespace, name } = objectName(doc);
    return JSON.stringify([group, kind, catalog.isClusterWide({ group, kind }) ? '' : namespace || destination, name]);
  };
  const added = new Set(all.flatMap(({ before, after }) => (after && !before ? liveKey(after.doc) : [])));
  return (removed) => !isExempt(removed) && !added.has(liveKey(removed));
}

/** Argo CD never prunes a hook, nor an object that opts out. */
function isExempt(doc: MapNode): boolean {
  const annotation = (name: string): string => textOf(nodeAt(doc, 'metadata', 'annotations', name));
  const options = annotation('argocd.argoproj.io/sync-options').split(',');
  const hook = annotation('argocd.argoproj.io/hook') || annotation('helm.sh/hook');
  return !['', 'Skip', 'crd-install'].includes(hook) || options.some((option) => option.trim() === 'Prune=false');
}
