import type { FileTree } from '../../engine/interfaces/files.js';
import type { MapNode } from '../../yaml/tree.js';

export interface EditFlags {
  readonly force?: boolean;
  readonly withoutSelector?: boolean;
  readonly includeTemplates?: boolean;
  readonly ignoreNonExistence?: boolean;
  readonly noVerify?: boolean;
  readonly fromLiteral?: readonly string[];
  readonly fromFile?: readonly string[];
  readonly fromEnvFile?: string;
  readonly disableNameSuffixHash?: boolean;
  readonly behavior?: string;
  readonly type?: string;
  readonly newNamespace?: string;
  readonly path?: string;
  readonly patch?: string;
  readonly group?: string;
  readonly version?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly annotationSelector?: string;
}

/** One run of `kustard edit`. */
export interface EditCall {
  readonly args: readonly string[];
  readonly flags: EditFlags;
  readonly files: FileTree;
  /** The working folder in `files`. */
  readonly path: string;
  /** Tells the person of something that is no reason to fail. */
  readonly notice: (text: string) => void;
}

export type Edit = (kustomization: MapNode, call: EditCall) => MapNode;

/** The items of a command's one argument, which commas separate. */
export function commaItems({ args }: EditCall): string[] {
  return (args[0] ?? '').split(',');
}
