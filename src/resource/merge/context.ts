import type { Warning } from '../../diagnostics/warning.js';
import type { Shape } from '../../kubernetes/merging/shape.js';
import type { Repair } from '../../settings/repairs.js';
import type { Node, Scalar } from '../../yaml/tree.js';

export interface MergeContext {
  /** The shape of a type, given as `apps/v1 Deployment`. */
  readonly shapeOf: (type: string) => Shape | undefined;
  /** What to put in the place of a scalar that changes. */
  readonly update: (old: Scalar, change: (current: Scalar) => Scalar) => Scalar;
  readonly warn: (warning: Warning) => void;
  readonly repairs: (name: Repair) => boolean;
  /** Told of each list that a patch merges into rather than replaces. */
  readonly onListMerge?: ((patch: Node, field: string) => void) | undefined;
}

/** Merges one value. Nothing comes back when the value is to be removed. */
export type MergeValue = (
  value: Node | undefined,
  patch: Node | undefined,
  shape: Shape | undefined,
  field: string,
) => Node | undefined;
