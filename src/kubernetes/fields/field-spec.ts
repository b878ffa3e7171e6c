import { remembered } from '../../collections/groups.js';
import type { Gvk } from '../identity.js';
import { splitPath } from './split-path.js';

/** A field of some kinds of object, such as where their labels are. The path passes through lists. */
export interface FieldSpec extends Gvk {
  readonly path: string;
  readonly create: boolean;
  /** Keys that an object must have for the spec to hold. */
  readonly onlyWith?: readonly string[] | undefined;
}

export function fieldSpec(gvk: Partial<Gvk>, path: string, create = false): FieldSpec {
  return { group: gvk.group ?? '', version: gvk.version ?? '', kind: gvk.kind ?? '', path, create };
}

export interface PathStep {
  readonly key: string;
  readonly isList: boolean;
}

const knownSteps = new WeakMap<FieldSpec, readonly PathStep[]>();

/** Split on first use, because a build needs few of the hundreds of specs. */
export function stepsOf(spec: FieldSpec): readonly PathStep[] {
  return remembered(knownSteps, spec, () =>
    splitPath(spec.path, '/').map((part) => {
      const isList = part.endsWith('[]');
      return { key: (isList ? part.slice(0, -2) : part).trim(), isList };
    }),
  );
}
