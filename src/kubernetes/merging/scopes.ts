import type { GroupKind } from '../fields/reference-row.js';
import { KUSTOMIZE_TABLE, NEWER_TABLE } from './tables.js';

const KNOWN_TO_KUSTOMIZE = new Set(KUSTOMIZE_TABLE.clusterScoped);
let clusterWide: Set<string> | undefined;
let groups: Set<string> | undefined;

/** `apps/v1 Deployment` gives `apps Deployment`, and `v1 Pod` gives ` Pod`. */
function withoutVersion(type: string): string {
  return type.replace(/\/?[^/ ]* /, ' ');
}

export function isClusterScopedForKustomize(type: string): boolean {
  return KNOWN_TO_KUSTOMIZE.has(type);
}

/** Whether one of Kubernetes' own kinds is in no namespace, whichever release it came with. */
export function isBuiltinClusterWide({ group, kind }: GroupKind): boolean {
  clusterWide ??= new Set([...KUSTOMIZE_TABLE.clusterScoped, ...NEWER_TABLE.clusterScoped].map(withoutVersion));
  return clusterWide.has(`${group} ${kind}`);
}

/** A custom resource's group must have a dot. */
export function isBuiltinGroup(group: string): boolean {
  if (!group.includes('.')) return true;
  if (!group.endsWith('.k8s.io')) return false;
  groups ??= new Set(
    [KUSTOMIZE_TABLE, NEWER_TABLE].flatMap(({ types }) => Object.keys(types)).map((type) => type.replace(/\/.*/, '')),
  );
  return groups.has(group);
}
