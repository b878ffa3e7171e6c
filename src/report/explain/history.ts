import { showPlace } from '../../diagnostics/place.js';
import type { BuiltObject, Cause } from '../../engine/interfaces/request.js';
import { sameValue } from '../../yaml/equal.js';
import type { Node } from '../../yaml/tree.js';
import { type FieldChange, fieldChanges } from '../fields/changes.js';
import { type ValuePath, valueAt } from '../fields/paths.js';

/** One step of a build, and what it wrote into one object. */
export interface Write {
  readonly cause: Cause;
  readonly changes: readonly FieldChange[];
  /** All that the path held before the step, and after it. */
  readonly values: readonly [Node | undefined, Node | undefined];
}

/** A value from another place is a write even if it equals the one before: it is what now decides. */
function untouched(before: Node, after: Node): boolean {
  if (before.kind !== 'scalar' || after.kind !== 'scalar') return false;
  return before.source === after.source && before.offset === after.offset && sameValue(before, after);
}

/** The steps that wrote at or below a path, oldest first. The object must come from a traced build. */
export function writesTo({ history = [] }: BuiltObject, path: ValuePath = []): Write[] {
  const held = history.map(({ doc }) => valueAt(doc, path));
  return history
    .map(({ cause }, index): Write => {
      const values = [held[index - 1], held[index]] as const;
      return { cause, values, changes: fieldChanges(...values, path, untouched) };
    })
    .filter(({ changes }) => changes.length);
}

/** Steps whose values are written out in a file, each on a line of its own. */
const WRITTEN_OUT: readonly Cause['step'][] = ['resource', 'generator', 'patch', 'labels', 'annotations'];

/** The line to look at for a value that a step wrote, and then the other line that had a part in it. */
export function placesOf(cause: Cause, value: Node | undefined): [main: string, other: string] {
  const [entry, own] = [showPlace(cause.place), value ? showPlace(value) : ''];
  if (!own || !entry || own === entry) return [own || entry, ''];
  if (WRITTEN_OUT.includes(cause.step)) return [own, cause.step === 'patch' ? `listed at ${entry}` : ''];
  return [entry, cause.step === 'replacement' ? `value from ${own}` : ''];
}
