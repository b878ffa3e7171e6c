import type { Place } from '../diagnostics/place.js';
import type { MapNode } from '../yaml/tree.js';

/** Why an object changed. */
export interface Cause {
  readonly step:
    | 'resource'
    | 'generator'
    | 'patch'
    | 'replacement'
    | 'rename'
    | 'reference'
    | 'namespace'
    | 'labels'
    | 'annotations'
    | 'images'
    | 'replicas'
    | 'vars'
    | 'substitute'
    | 'function'
    | 'value'
    | 'output';
  /** The entry that asked for the step. Each written value also has a place of its own. */
  readonly place: Place;
}

export interface Revision {
  readonly cause: Cause;
  readonly doc: MapNode;
}
