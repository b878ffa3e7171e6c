import type { Place } from '../../diagnostics/place.js';
import type { Origin } from '../../resource/origin.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import type { MapNode, Scalar } from '../../yaml/tree.js';

export type Transform = (set: ResourceSet) => void | Promise<void>;

/** An object from a generator, before it joins the others. */
export interface Generated {
  readonly doc: MapNode;
  readonly behavior: 'create' | 'merge' | 'replace';
  readonly wantsHash: boolean;
  /** Whether replacements follow its name under `name-tracking: generated`. */
  readonly tracked: boolean;
  readonly fromHelm?: boolean;
  readonly chartNamespace?: Scalar | undefined;
  /** A Secret's `type` was not asked for. */
  readonly hasDefaultType?: boolean;
}

/** A generator may look at the objects so far, but does not change them. */
export type Generate = (set: ResourceSet) => Promise<readonly Generated[]> | readonly Generated[];

export interface Step<Run> {
  readonly run: Run;
  /** The entry that asked for it. */
  readonly place: Place;
  /** One for each of kustomize's steps that this one stands for, if `buildMetadata` wants them. */
  readonly origins: readonly Origin[];
}

export function behaviorOf(text: string): Generated['behavior'] {
  return text === 'merge' || text === 'replace' ? text : 'create';
}
