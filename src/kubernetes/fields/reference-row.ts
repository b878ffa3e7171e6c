import type { MapNode } from '../../yaml/tree.js';
import type { Gvk } from '../identity.js';

export type GroupKind = Pick<Gvk, 'group' | 'kind'>;

/** Some fields that hold the name of another object, in a table of references that kustomize lacks. */
export interface ReferenceRow {
  /** The kinds that have the fields, separated by spaces. Without it, all kinds of the table have them. */
  readonly from?: string | undefined;
  /**
   * What a reference means when it names no `kind` itself: `Secret` for one of Kubernetes' own kinds, or
   * `cert-manager.io:Issuer`, with `*` for any group. Without it, the reference must name its kind.
   */
  readonly to?: string;
  /**
   * Paths, which pass through lists. A step is a key, `a|b` for either, `*Ref` for any key with that ending, `*` for
   * any key, or `**` for any depth. Each ends at a name, or at a map with `name` and perhaps `kind`, `group` and `namespace`.
   */
  readonly at: readonly string[];
  /** In place of `name`, in such a map. */
  readonly nameKey?: string;
  /** In place of `namespace`, in such a map. */
  readonly namespaceKey?: string;
  /** The namespace stands beside the path's last step, and not in a map below it. */
  readonly namespaceBeside?: boolean;
  /** Only a map that also has `key` counts, as in a `secretKeyRef`. */
  readonly withKey?: boolean;
  /** For a map that tells its kind in another way than by `kind`. */
  readonly kindOf?: (holder: MapNode) => string;
  /** For a text that holds more than a name: a pattern with the groups `name` and perhaps `namespace`. */
  readonly text?: RegExp;
}

/** `namespace/name`, or a name alone. */
export const NAMESPACE_AND_NAME = /^(?:(?<namespace>[^/]+)\/)?(?<name>[^/]+)$/dg;

/** `name`, `name.namespace` or `name.namespace.svc.cluster.local`. */
export const SERVICE_HOST = /^(?<name>[^.]+)(?:\.(?<namespace>[^.]+)(?:\.svc(?:\..*)?)?)?$/dg;

export function below(parents: readonly string[], ...paths: string[]): string[] {
  return parents.flatMap((parent) => paths.map((path) => `${parent}/${path}`));
}

export function annotations(...keys: string[]): string[] {
  return keys.map((key) => `metadata/annotations/${key.replaceAll('/', '\\/')}`);
}
