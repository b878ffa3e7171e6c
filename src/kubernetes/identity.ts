import { HIDDEN } from '../diagnostics/place.js';

export interface Gvk {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface Identity extends Gvk {
  /** The name, or the `generateName` of an object that has none. */
  readonly name: string;
  /** As written, so perhaps empty. */
  readonly namespace: string;
  /** The namespace that the object is really in: `default` when it names none, and CLUSTER for a cluster-wide kind. */
  readonly effectiveNamespace: string;
  /** The name or the namespace was copied from a secret. */
  readonly isSecret?: boolean | undefined;
}

/** kustomize's own word, because a selector's `namespace` pattern is matched against it. */
export const CLUSTER = '_non_namespaceable_';

export function effectiveNamespaceOf(namespace: string, clusterScoped: boolean): string {
  return clusterScoped ? CLUSTER : namespace || 'default';
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf('/');
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

export function apiVersionOf({ group, version }: Gvk): string {
  return group ? `${group}/${version}` : version;
}

/** A key for tables of types, such as `apps/v1 Deployment`. */
export function typeKey(gvk: Gvk): string {
  return `${apiVersionOf(gvk)} ${gvk.kind}`;
}

export function identityKey(id: Identity): string {
  return `${id.name}\n${id.kind}\n${id.effectiveNamespace}\n${id.group}/${id.version}`;
}

export function sameGvk(a: Gvk, b: Gvk): boolean {
  return a.kind === b.kind && a.group === b.group && a.version === b.version;
}

export function sameIdentity(a: Identity, b: Identity): boolean {
  return a.name === b.name && a.effectiveNamespace === b.effectiveNamespace && sameGvk(a, b);
}

/** An empty part of the filter takes anything. */
export function fitsGvk(gvk: Gvk, filter: Gvk): boolean {
  return (
    (!filter.kind || filter.kind === gvk.kind) &&
    (!filter.group || filter.group === gvk.group) &&
    (!filter.version || filter.version === gvk.version)
  );
}

/** An object as messages name it, such as `Deployment shop/web`. */
export function showIdentity(id: Pick<Identity, 'kind' | 'namespace' | 'name' | 'isSecret'>): string {
  const { kind, namespace, name } = id;
  return id.isSecret ? `${kind} ${HIDDEN}` : `${kind} ${namespace ? `${namespace}/` : ''}${name}`.trim();
}
