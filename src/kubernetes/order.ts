import { compareText } from '../collections/compare-text.js';
import { type Gvk, type Identity, sameGvk } from './identity.js';

export interface KindOrder {
  readonly first: readonly string[];
  readonly last: readonly string[];
}

/** kustomize's "legacy" order: what others depend on comes first, and webhooks last. */
export const LEGACY_ORDER: KindOrder = {
  first:
    `Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role ClusterRole
    RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass PersistentVolume
    PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget`.split(/\s+/),
  last: ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
};

// The tildes put an empty part after every real one.
function gvkText({ group, version, kind }: Gvk): string {
  return `${group || '~G'}_${version || '~V'}_${kind || '~K'}`;
}

export function gvkComparer({ first, last }: KindOrder): (a: Gvk, b: Gvk) => number {
  const ranks = new Map([
    ...first.map((kind, index) => [kind, index - first.length] as const),
    ...last.map((kind, index) => [kind, index + 1] as const),
  ]);
  return (a, b) => {
    if (sameGvk(a, b)) return 0;
    const byRank = (ranks.get(a.kind) ?? 0) - (ranks.get(b.kind) ?? 0);
    if (byRank !== 0) return byRank;
    // Kubernetes' own Namespace comes before a custom kind of that name.
    const coreFirst = a.kind === 'Namespace' && b.kind === 'Namespace' && (!a.group || !b.group);
    return compareText(gvkText(a), gvkText(b)) * (coreFirst ? -1 : 1);
  };
}

export function sortByKind<T extends { readonly id: Identity }>(objects: Iterable<T>, order: KindOrder): T[] {
  const compareGvk = gvkComparer(order);
  return Array.from(objects, (object) => ({ object, text: `${object.id.namespace || '~X'}|${object.id.name || '~N'}` }))
    .sort((a, b) =>
      sameGvk(a.object.id, b.object.id) ? compareText(a.text, b.text) : compareGvk(a.object.id, b.object.id),
    )
    .map(({ object }) => object);
}
