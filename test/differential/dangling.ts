import { withoutHashes } from './read-back.js';
import type { Value } from './tree.js';

/** The reference fields of generated objects, apart from the product's tables. Without a kind, the reference has its own. */
const REFERENCES: [RegExp, string?][] = [
  [/(configMap|configMapRef|configMapKeyRef)\/name$/, 'ConfigMap'],
  [/(secret|secretRef|secretKeyRef|imagePullSecrets\/\d+)\/name$|(secret|tls\/\d+)\/secretName$/, 'Secret'],
  [/serviceAccountName$/, 'ServiceAccount'],
  [/claimName$/, 'PersistentVolumeClaim'],
  [/volumeName$/, 'PersistentVolume'],
  [/storageClassName$/, 'StorageClass'],
  [/priorityClassName$/, 'PriorityClass'],
  [/serviceName$|service\/name$/, 'Service'],
  [/(roleRef|scaleTargetRef|subjects\/\d+)\/name$/],
];
const CLUSTER_WIDE = /^(ClusterRole|PersistentVolume|StorageClass|PriorityClass)$/;

export function referredKind(path: string, holder: Value): string | undefined {
  const row = REFERENCES.find(([pattern]) => pattern.test(path));
  return row && (row[1] ?? holder.kind);
}

/** Each reference in some objects, by its object and field, and whether it names one of them. */
function references(objects: Value[]): Map<string, { name: string; resolves: boolean }> {
  const keyOf = (kind, namespace, name) => `${kind} ${CLUSTER_WIDE.test(kind) ? '' : namespace || 'default'}/${name}`;
  const present = new Set(objects.map(({ kind, metadata }) => keyOf(kind, metadata.namespace, metadata.name)));
  const found = new Map();
  for (const { kind, metadata, ...body } of objects) {
    const visit = (holder, above: string) => {
      for (const [key, value] of Object.entries(holder ?? {})) {
        const path = `${above}/${key}`;
        if (typeof value === 'object') visit(value, path);
        const target = typeof value === 'string' && referredKind(path, holder);
        if (!target) continue;
        const resolves = present.has(keyOf(target, holder.namespace ?? metadata.namespace, value));
        found.set(`${keyOf(kind, metadata.namespace, withoutHashes(metadata.name ?? ''))} ${path}`, {
          name: value,
          resolves,
        });
      }
    };
    visit(body, '');
  }
  return found;
}

/**
 * A reference that names an object in kustomize's output, and none in kustard's. It may name a local
 * object that only kustard's build had, whose first name is `local`, unless that ends up with the real object's name.
 */
export function danglingReference(theirs: Value[], ours: Value[], local?: string): string | undefined {
  const now = references(ours);
  for (const [field, { name, resolves }] of references(theirs)) {
    const ourReference = now.get(field);
    if (!resolves || ourReference?.resolves !== false) continue;
    if (local && ourReference.name.includes(local) && ourReference.name !== withoutHashes(name)) continue;
    return `${field}: kustomize ${name}, kustard ${ourReference.name}`;
  }
  return undefined;
}
