import type { Identity } from '../kubernetes/identity.js';
import type { Scalar } from '../yaml/tree.js';
import type { Origin, Transformations } from './origin.js';

/** What a build knows about an object beside its tree. kustomize keeps the same in annotations. */
export interface BuildState {
  /** Oldest first. Patches and references find an object by these too. */
  earlierIds: readonly Identity[];
  prefixes: readonly string[];
  suffixes: readonly string[];
  /** A ConfigMap or Secret generator made it, or a plugin that asked for a hash. */
  generated: boolean;
  /** Unlike `generated`, this stays false for an object that a generator only merged into or replaced. */
  beganGenerated: boolean;
  wantsHash: boolean;
  nameWithoutHash: string | undefined;
  /** Helm has placed it, so `namespace` leaves it alone. */
  fromHelm: boolean;
  /** The namespace that its chart's own entry names. */
  chartNamespace: Scalar | undefined;
  /** Some scalar may hold a tracked name. */
  holdsLinks: boolean;
  origin: Origin | undefined;
  transformations: Transformations | undefined;
}

const NONE: readonly never[] = [];

export function newBuildState(): BuildState {
  return {
    earlierIds: NONE,
    prefixes: NONE,
    suffixes: NONE,
    generated: false,
    beganGenerated: false,
    wantsHash: false,
    nameWithoutHash: undefined,
    fromHelm: false,
    chartNamespace: undefined,
    holdsLinks: false,
    origin: undefined,
    transformations: undefined,
  };
}
