import type { BuiltObject } from '../../engine/interfaces/request.js';
import { sameValue } from '../../yaml/equal.js';
import { type Node, textOf } from '../../yaml/tree.js';
import { type FieldChange, fieldChanges } from '../fields/changes.js';
import { objectName, pairObjects } from '../fields/objects.js';
import { itemNames, valueAt } from '../fields/paths.js';
import type { TimeLimit } from './time-limit.js';

/** An object that two builds give otherwise. It has no `changes` if only one of them gives it. */
export interface Difference {
  readonly before: BuiltObject | undefined;
  readonly after: BuiltObject | undefined;
  readonly changes: readonly FieldChange[];
}

export function differences(
  before: readonly BuiltObject[],
  after: readonly BuiltObject[],
  time: TimeLimit,
): Difference[] {
  return pairObjects(before, after).flatMap(([old, now]): Difference[] => {
    time.check();
    const changes = old && now ? fieldChanges(old.doc, now.doc) : [];
    return old && now && !changes.length ? [] : [{ before: old, after: now, changes }];
  });
}

/** A question about a changed field of an object, or without `change` about an object that came or went. */
export type Question<Answer> = (difference: Difference, change?: FieldChange) => Answer;

export function without(all: readonly Difference[], isDropped: Question<boolean>): Difference[] {
  return all.flatMap((difference) => {
    if (!difference.changes.length) return isDropped(difference) ? [] : difference;
    const changes = difference.changes.filter((change) => !isDropped(difference, change));
    return changes.length ? { ...difference, changes } : [];
  });
}

/** Whether a third build has a field, or has an object at all, just as each side of the comparison does. */
export function agreement(
  third: readonly BuiltObject[],
  sides: Readonly<Record<'before' | 'after', readonly BuiltObject[]>>,
): Record<'before' | 'after', Question<boolean>> {
  const partners = new Map([...pairObjects(sides.before, third), ...pairObjects(sides.after, third)]);
  const agrees =
    (side: 'before' | 'after'): Question<boolean> =>
    (difference, change) => {
      const own = difference[side];
      const partner = partners.get(own ?? difference.before ?? difference.after);
      if (!own || !partner) return !own && !partner;
      if (!change) return true;
      const [a, b] = [valueAt(own.doc, change.path), valueAt(partner.doc, change.path)];
      return change.reordered ? orderOf(a) === orderOf(b) : sameValue(a, b);
    };
  return { before: agrees('before'), after: agrees('after') };
}

function orderOf(list: Node | undefined): string {
  return JSON.stringify(list?.kind === 'list' && itemNames(list));
}

/** Tells the changes that only follow from a generated object's new hash. */
export function rehashTest(all: readonly Difference[]): (change: FieldChange) => boolean {
  const renames = new Set(
    all.flatMap(({ before, after }) =>
      before && after ? `${objectName(before.doc).name} ${objectName(after.doc).name}` : [],
    ),
  );
  return ({ before, after }) => renames.has(`${textOf(before)} ${textOf(after)}`);
}
