import type { Place } from '../../diagnostics/place.js';
import type { Shape } from '../../kubernetes/merging/shape.js';
import type { Node, Scalar } from '../../yaml/tree.js';

export interface MergeContext {
  /** The shape of a type, given as `apps/v1 Deployment`. */
  readonly shapeOf: (type: string) => Shape | undefined;
  /** What to put in the place of a scalar that changes. */
  readonly update: (old: Scalar, change: (current: Scalar) => Scalar) => Scalar;
  readonly warn: (code: 'kept' | 'skipped', message: string, place: Place, hint?: string) => void;
  /** Told of each list that a patch merges into rather than replaces. */
  readonly onListMerge?: ((patch: Node) => void) | undefined;
  /** Told of a list that loses items to a patch only because it came after Kubernetes 1.21. */
  readonly onNewerListReplaced?: (field: string, patch: Node) => void;
}

/** Merges one value. Nothing comes back when the value is to be removed. */
export type MergeValue = (
  value: Node | undefined,
  patch: Node | undefined,
  shape: Shape | undefined,
  field: string,
) => Node | undefined;
