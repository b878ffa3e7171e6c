import { showPlace } from '../../diagnostics/place.js';
import type { BuiltObject } from '../../engine/interfaces/request.js';
import { allSecret } from '../../resource/secrecy.js';
import { hide } from '../../secrets/mask.js';
import { writeJson } from '../../yaml/json.js';
import { type MapNode, type Node, nodeAt, scalarsIn, textOf } from '../../yaml/tree.js';
import type { FieldChange } from '../fields/changes.js';
import { changeLines } from '../fields/lines.js';
import { objectName } from '../fields/objects.js';
import { showPath } from '../fields/paths.js';
import type { FieldDiff, Fix, ObjectDiff } from '../model.js';
import { type Difference, type Question, rehashTest } from './differences.js';
import type { TimeLimit } from './time-limit.js';

const INDENT = '     ';

/** Differences as a report holds them, with every secret hidden. */
export function describe(all: readonly Difference[], time: TimeLimit, blame: Question<Fix[]> = () => []): ObjectDiff[] {
  const isRehash = rehashTest(all);
  return all.map((difference) => {
    const { before: old, after: now, changes } = difference;
    const doc = hide(((now ?? old) as BuiltObject).doc);
    if (!old || !now) {
      time.check();
      const whole = { json: writeJson(doc), lines: changeLines(old && doc, now && doc, INDENT), place: placeOf(doc) };
      const [change, pruned] = [now ? 'added' : 'removed', !now && isPrunable(doc)] as const;
      return { ...objectName(doc), change, fields: [], whole, pruned, fixes: blame(difference) };
    }
    const fields = changes.map((change): FieldDiff => {
      time.check();
      const [before, after] = shownValues(change);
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
function shownValues({ before, after }: FieldChange): (Node | undefined)[] {
  const isSecret = [before, after].some((value) => value?.kind === 'scalar' && value.secret);
  return [before, after].map((value) => value && hide(isSecret ? allSecret(value) : value));
}

function placeOf(value: Node): string {
  return showPlace(value.source ? value : (scalarsIn(value)[0] ?? value));
}

/** Argo CD never prunes a hook, nor an object that opts out. */
function isPrunable(doc: MapNode): boolean {
  const annotation = (name: string): string => textOf(nodeAt(doc, 'metadata', 'annotations', name));
  const options = annotation('argocd.argoproj.io/sync-options').split(',');
  const hook = annotation('argocd.argoproj.io/hook') || annotation('helm.sh/hook');
  return ['', 'Skip', 'crd-install'].includes(hook) && !options.some((option) => option.trim() === 'Prune=false');
}
