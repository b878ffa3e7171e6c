import type { Source } from '../../diagnostics/place.js';
import type { Warning } from '../../diagnostics/warning.js';
import type { Cause, Revision } from '../../resource/history.js';
import type { AppSettings, OperatorSettings } from '../../settings/table.js';
import type { MapNode, Node, Scalar } from '../../yaml/tree.js';
import type { FileTree } from './files.js';
import type { Host } from './host.js';

export type { Cause, Revision } from '../../resource/history.js';

/** Keeps parsed files between builds. Trees never change, so sharing them cannot change a result. */
export interface ParseCache {
  /** The documents of a file with this key and these bytes, from `parse` if they are not kept yet. */
  documents(key: string, bytes: Uint8Array, parse: () => ParsedFile): ParsedFile;
}

export interface ParsedFile {
  readonly source: Source;
  readonly documents: readonly Node[];
  /** How many values were read, as the limit `max-values` counts them. */
  readonly values: number;
  /** One for each repeated key that lost a value. */
  readonly repeats?: readonly Warning[];
}

export interface BuildRequest {
  readonly files: FileTree;
  /** The kustomization's folder in `files`. */
  readonly path: string;
  /** Settings that the kustomizations' annotations override. */
  readonly defaults?: Partial<AppSettings> | undefined;
  /** Settings that override the annotations. */
  readonly settings?: Partial<AppSettings> | undefined;
  readonly operator?: Partial<OperatorSettings> | undefined;
  /** What `substitute` can read, by the names that `${…}` uses. */
  readonly variables?: ReadonlyMap<string, string> | undefined;
  /** Changes the top kustomization before it is read, as Argo CD does for `spec.source.kustomize`. */
  readonly edit?: ((kustomization: MapNode) => MapNode) | undefined;
  /** kustomize's `--reorder`. `sortOptions` wins over it. */
  readonly reorder?: 'legacy' | 'none' | undefined;
  /** kustomize's `--enable-managedby-label`. */
  readonly managedByLabel?: boolean | undefined;
  /**
   * What becomes of the SOPS files that the setting `sops` covers. `decrypt` opens them through `host.sops`.
   * `placeholders` needs no key: it is for reviews, and adds a warning with the code `placeholder`. With neither, the
   * build refuses such a file, so that nothing is decrypted, and no placeholder is deployed, by an oversight.
   */
  readonly encryptedFiles?: 'decrypt' | 'placeholders' | undefined;
  readonly host?: Host | undefined;
  readonly cache?: ParseCache | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Record every object's history. Ordinary builds leave it off and pay nothing for it. */
  readonly trace?: boolean | undefined;
}

export interface BuiltObject {
  readonly doc: MapNode;
  /** The name before kustard added a hash. Absent when it added none. */
  readonly nameWithoutHash?: string | undefined;
  /** The names by which references found it before. */
  readonly earlierNames?: readonly string[] | undefined;
  /** The `kustard/ignore-rules` annotations of the kustomizations that it came through. */
  readonly ignoredRules?: readonly Scalar[] | undefined;
  /** With `trace`: the object after each step that changed it, oldest first. */
  readonly history?: readonly Revision[] | undefined;
}

/** An object that the build had and does not print. */
export interface RemovedObject extends BuiltObject {
  /** The step that deleted it. A local object leaves at `output`, with the place of its annotation. */
  readonly removedBy: Cause;
}

export interface BuildResult {
  /** With `trace`. */
  readonly removed?: readonly RemovedObject[] | undefined;
  /** In kustomize's output order. */
  readonly objects: readonly BuiltObject[];
  readonly warnings: readonly Warning[];
  /** The settings of the top kustomization. */
  readonly settings: AppSettings;
}
