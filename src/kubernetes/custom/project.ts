import type { ReferenceRow } from '../fields/reference-row.js';

/** What `crd-aware` knows about the custom resources of one project. src/tools/crd-check.ts holds it to their CRDs. */
export interface Project {
  readonly groups: readonly string[];
  /** The kinds that are in no namespace. */
  readonly clusterWide?: readonly string[];
  /** Where the controller usually runs, if its cluster-wide kinds read their Secrets from its own namespace. */
  readonly controllerNamespace?: string;
  /** Where two rows fit one field, the first counts. */
  readonly references: readonly ReferenceRow[];
  /** References in the annotations of any object. */
  readonly annotations?: readonly ReferenceRow[];
  /** By kind, the path of a pod spec that may lack `containers`, and so cannot be found by its shape. */
  readonly podSpecs?: Readonly<Record<string, string>>;
  /** What merges as a list of named items, or as a type or an OpenAPI definition of Kubernetes. */
  readonly merging?: readonly { readonly kind: string; readonly at: string; readonly as: string }[];
}
