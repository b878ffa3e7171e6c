import { isOutOfReach } from '../../applications/application.js';
import { groupBy } from '../../collections/groups.js';
import { locate } from '../../diagnostics/place.js';
import type { Warning } from '../../diagnostics/warning.js';
import { type AppDiff, noDifferences } from '../model.js';
import { type DescribeOptions, describe } from './describe.js';
import { type Difference, differences } from './differences.js';
import { type Repeat, withoutRandom } from './random.js';
import { errorText, placeholderNotes, remarkOf, type Side, withoutLines } from './side.js';

export interface RevisionOptions extends Pick<DescribeOptions, 'time' | 'destination' | 'specSecrets'> {
  /** Given if a chart or a function may have run. */
  readonly repeat?: Repeat | undefined;
  /** Takes out the changes that nobody wants to hear of. */
  readonly ignore?: ((found: readonly Difference[]) => readonly Difference[]) | undefined;
}

/** What a change does to an app. All objects of an app that it mends are added. */
export async function compareWithRevision(
  name: string,
  before: Side,
  after: Side,
  { repeat, ignore, ...options }: RevisionOptions,
): Promise<AppDiff> {
  const error = errorText(after);
  // What only could not be built here was not known to be broken.
  const isNewFault = before.error && after.error && isOutOfReach(before.error) && !isOutOfReach(after.error);
  const errorBefore = before === after ? error : isNewFault ? undefined : errorText(before);
  const app = { ...noDifferences(name), error, errorBefore };
  if (after.error || before === after) return app;
  const found = differences(before.objects, after.objects, options.time);
  const wanted = ignore?.(found) ?? found;
  const { steady, random } = await withoutRandom(wanted, before, after, repeat);
  return {
    ...app,
    objects: describe(steady, options),
    warnings: newWarnings(before.warnings, after.warnings).map(remarkOf),
    random,
    ignored: Math.max(0, changesIn(found) - changesIn(wanted)),
    notes: placeholderNotes(after, before),
  };
}

function changesIn(found: readonly Difference[]): number {
  return found.reduce((sum, { changes }) => sum + changes.length, 0);
}

/** A warning that only moved to another line, or names one that did, is not new. */
function newWarnings(before: readonly Warning[], after: readonly Warning[]): Warning[] {
  const keyOf = ({ code, place, message }: Warning): string =>
    JSON.stringify([code, locate(place)?.file, withoutLines(message)]);
  const known = groupBy(before, keyOf);
  return after.filter((warning) => warning.code !== 'placeholder' && !known.get(keyOf(warning))?.pop());
}
