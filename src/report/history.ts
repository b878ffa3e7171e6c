import type { BuiltObject, Cause } from '../engine/interfaces/request.js';
import { sameValue } from '../yaml/equal.js';
import type { Node } from '../yaml/tree.js';
import { type FieldChange, fieldChanges } from './changes.js';
import { type FieldPath, valueAt } from './paths.js';

/** One step of a build, and what it wrote into one object. */
export interface Write {
  readonly cause: Cause;
  readonly changes: readonly FieldChange[];
}

/** A value from another place is a write even if it equals the one before: it is what now decides. */
function untouched(before: Node, after: Node): boolean {
  if (before.kind !== 'scalar' || after.kind !== 'scalar') return false;
  return before.source === after.source && before.offset === after.offset && sameValue(before, after);
}

/** The steps that wrote at or below a path, oldest first. The object must come from a traced build. */
export function writesTo({ history = [] }: BuiltObject, path: FieldPath = []): Write[] {
  const values = history.map(({ doc }) => valueAt(doc, path));
  return history
    .map(({ cause }, index) => ({ cause, changes: fieldChanges(values[index - 1], values[index], path, untouched) }))
    .filter(({ changes }) => changes.length);
}
