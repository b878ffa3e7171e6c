import { argoKind } from '../../applications/application.js';
import { secretsInSpec } from '../../applications/secrets.js';
import { showPlace } from '../../diagnostics/place.js';
import type { BuiltObject } from '../../engine/interfaces/request.js';
import { allSecret, markContaining } from '../../resource/secrecy.js';
import { hide } from '../../secrets/mask.js';
import { writeJson } from '../../yaml/json.js';
import { type MapNode, type Node, scalarsIn } from '../../yaml/tree.js';
import { changeLines } from '../fields/lines.js';
import { objectName } from '../fields/objects.js';
import { showPath } from '../fields/paths.js';
import type { FieldDiff, Fix, ObjectDiff } from '../model.js';
import { type Difference, type Question, rehashTest } from './differences.js';
import { pruningTest } from './pruning.js';
import type { TimeLimit } from './time-limit.js';

const INDENT = '     ';

export interface DescribeOptions {
  readonly time: TimeLimit;
  readonly blame?: Question<Fix[]> | undefined;
  /** An Application's `spec.destination.namespace`. */
  readonly destination?: string | undefined;
  /** For another side whose secrets carry no mark: a value that holds one of these texts is hidden there. */
  readonly secrets?: readonly string[] | undefined;
  /** The same for Applications and sets, on both sides: a chart's values or a plugin's variables may fill a Secret. */
  readonly specSecrets?: ((doc: MapNode) => readonly string[]) | undefined;
}

/** Differences as a report holds them, with every secret hidden. */
export function describe(all: readonly Difference[], options: DescribeOptions): ObjectDiff[] {
  const { time, blame = () => [], destination = '', secrets = [], specSecrets = () => [] } = options;
  const wouldPrune = pruningTest(all, destination);
  const isRehash = rehashTest(all);
  return all.map((difference) => {
    const { before: old, after: now, changes } = difference;
    const { doc: latest } = (now ?? old) as BuiltObject;
    const inAfter = argoKind(latest)
      ? [...specSecrets(latest), ...secretsInSpec(old?.doc), ...secretsInSpec(now?.doc)]
      : [];
    const inBefore = inAfter.length ? [...secrets, ...inAfter] : secrets;
    const doc = hide(markContaining(latest, now ? inAfter : inBefore));
    if (!old || !now) {
      time.check();
      const whole = { json: writeJson(doc), lines: changeLines(old && doc, now && doc, INDENT), place: placeOf(doc) };
      const [change, pruned] = [now ? 'added' : 'removed', old !== undefined && wouldPrune(old.doc)] as const;
      return { ...objectName(doc), change, fields: [], whole, pruned, fixes: blame(difference) };
    }
    const fields = changes.map((change): FieldDiff => {
      time.check();
      const [before, after] = shownValues(
        change.before && markContaining(change.before, inBefore),
        change.after && markContaining(change.after, inAfter),
      );
      return {
        path: showPath(change.path, old.doc, now.doc),
        before: before && writeJson(before),
        after: after && writeJson(after),
        lines: changeLines(before, after, INDENT),
        reordered: change.reordered ?? false,
        rehashed: isRehash(change),
        place: placeOf((change.after ?? change.before) as Node),
        fixes: blame(difference, change),
      };
    });
    const fixes = [...new Set(fields.flatMap((field) => field.fixes))];
    return { ...objectName(doc), change: 'changed', fields, pruned: false, fixes };
  });
}

/** What takes the place of a secret, or gives way to one, is most likely one too. */
function shownValues(before: Node | undefined, after: Node | undefined): (Node | undefined)[] {
  const isSecret = [before, after].some((value) => value?.kind === 'scalar' && value.secret);
  return [before, after].map((value) => value && hide(isSecret ? allSecret(value) : value));
}

function placeOf(value: Node): string {
  return showPlace(value.source ? value : (scalarsIn(value)[0] ?? value));
}
