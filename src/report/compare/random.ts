import { remembered } from '../../collections/groups.js';
import type { BuiltObject } from '../../engine/interfaces/request.js';
import { hide } from '../../secrets/mask.js';
import { objectName, showObject } from '../fields/objects.js';
import { showPath } from '../fields/paths.js';
import type { RandomValue } from '../model.js';
import { agreement, type Difference, type Question, without } from './differences.js';
import type { Side } from './side.js';

/** Renders both sides once more, from the start. */
export type Repeat = () => Promise<readonly [before: Side, after: Side]>;

/**
 * Takes out the differences that a chart or a function makes up anew each time, such as a password or a certificate.
 * A value that only one side makes up is a real difference, and stays.
 */
export async function withoutRandom(
  found: readonly Difference[],
  before: Side,
  after: Side,
  repeat: Repeat | undefined,
): Promise<{ steady: readonly Difference[]; random: readonly RandomValue[] }> {
  const again = found.length && before.objects.length && after.objects.length ? await repeat?.() : undefined;
  if (!again || again.some(({ error }) => error)) return { steady: found, random: [] };
  const sides = { before: before.objects, after: after.objects };
  const [old, now] = [agreement(again[0].objects, sides), agreement(again[1].objects, sides)];
  const random: RandomValue[] = [];
  const names = new Map<object, string>();
  const isNoise: Question<boolean> = (difference, change) => {
    const varies = { before: !old.before(difference, change), after: !now.after(difference, change) };
    if (!varies.before && !varies.after) return false;
    // A random name shows on each side as an object of its own. A clock may have ticked between two renders only.
    const noise =
      !change || (varies.before && varies.after) || old.after(difference, change) || now.before(difference, change);
    if (difference.after && (noise || varies.after)) {
      const { doc } = difference.after;
      random.push({
        renderer: rendererOf(difference.after),
        object: remembered(names, doc, () => showObject(objectName(hide(doc)))),
        path: change ? showPath(change.path, doc, difference.before?.doc) : '',
      });
    }
    return noise;
  };
  return { steady: without(found, isNoise), random };
}

/** The name of the chart that printed an object. */
export function chartOf({ doc }: BuiltObject): string | undefined {
  return /^\(helm template (.*)\)$/s.exec(doc.source?.name ?? '')?.[1];
}

function rendererOf(object: BuiltObject): string {
  const chart = chartOf(object);
  return chart ? `the chart ${chart}` : 'a chart or a function';
}
