import type { Gvk } from '../identity.js';
import { splitPath } from './split-path.js';

/** A field of some kinds of object, such as where their labels are. The path passes through lists. */
export interface FieldSpec extends Gvk {
  readonly path: string;
  readonly create: boolean;
  readonly steps: readonly { readonly key: string; readonly isList: boolean }[];
  /** Keys that an object must have for the spec to hold. */
  readonly onlyWith?: readonly string[] | undefined;
}

export function fieldSpec(gvk: Partial<Gvk>, path: string, create = false): FieldSpec {
  const steps = splitPath(path, '/').map((part) => {
    const isList = part.endsWith('[]');
    return { key: (isList ? part.slice(0, -2) : part).trim(), isList };
  });
  return { group: gvk.group ?? '', version: gvk.version ?? '', kind: gvk.kind ?? '', path, create, steps };
}
