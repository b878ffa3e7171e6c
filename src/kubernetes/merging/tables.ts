import kustomizeTable from './kubernetes.generated.json' with { type: 'json' };
import newerTable from './newer.generated.json' with { type: 'json' };

export interface PatchStrategy {
  /** For a merged list: the keys of its items. */
  readonly keys?: readonly string[] | undefined;
  /** The definition of the map, or of the list's items. */
  readonly of?: string | undefined;
  readonly retainKeys?: boolean | undefined;
}

/** A field is another definition, or has a patch strategy. */
export type FieldEntry = string | PatchStrategy;

export interface SchemaTable {
  readonly source: string;
  readonly clusterScoped: readonly string[];
  readonly types: Readonly<Record<string, string>>;
  readonly definitions: Readonly<Record<string, Readonly<Record<string, FieldEntry>>>>;
}

/** Kubernetes 1.21, where kustomize's knowledge stops. */
export const KUSTOMIZE_TABLE: SchemaTable = kustomizeTable;

/** What later releases add to that. */
export const NEWER_TABLE: SchemaTable = newerTable;
