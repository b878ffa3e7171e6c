import { type Application, specText } from '../../applications/application.js';
import type { Rendered } from '../../applications/render/application.js';
import type { Workspace } from '../../applications/workspace.js';
import { itemsOf, nodeAt, textOf } from '../../yaml/tree.js';
import { describe } from '../compare/describe.js';
import { differences } from '../compare/differences.js';
import { failed, NOTHING, type Side } from '../compare/side.js';
import type { TimeLimit } from '../compare/time-limit.js';
import { compareWithRevision } from '../compare/with-revision.js';
import { type AppDiff, noDifferences, type ObjectDiff } from '../model.js';
import { IgnoredFields } from './ignore.js';

/** An Application as one of the two trees has it. */
export interface Version {
  readonly app: Application;
  readonly workspace: Workspace;
  readonly rendered: Rendered;
}

export function sideOf(rendered: Rendered): Side {
  return rendered.status === 'rendered' ? rendered : failed(rendered.error);
}

/** What a change does to an Application's objects, and to the Application itself. */
export async function compareVersions(
  old: Version | undefined,
  now: Version | undefined,
  time: TimeLimit,
): Promise<AppDiff> {
  const { app, rendered } = (now ?? old) as Version;
  const change = old && now ? undefined : now ? 'added' : 'removed';
  const own = ownChanges(old?.app, now?.app, time);
  if (rendered.status === 'skipped')
    return { ...noDifferences(app.id), change, objects: own, skipped: rendered.error.message };

  // What could not be rendered then was not broken: its objects are just not known.
  const isUnknown = old?.rendered.status === 'skipped';
  const after = now ? time.checked(sideOf(now.rendered)) : NOTHING;
  const before =
    old?.rendered === now?.rendered ? after : old && !isUnknown ? time.checked(sideOf(old.rendered)) : NOTHING;
  const again = async ({ workspace, app }: Version): Promise<Side> =>
    time.checked(sideOf(await workspace.render(app, { settings: {} })));
  const ignored = new IgnoredFields(app);
  const diff = await compareWithRevision(app.id, before, after, {
    time,
    destination: specText(app, 'destination', 'namespace'),
    repeat: old && now && (async () => [await again(old), await again(now)]),
    ignore: (found) => ignored.apply(found),
  });
  const stay = !now && !deletesItsObjects(app);
  const notes = [
    ...diff.notes,
    ...ignored.notes,
    ...(isUnknown ? [`${app.id} could not be rendered before the change, so all of its objects show as added`] : []),
    ...(stay ? ['a removed Application without a resources finalizer leaves its objects in the cluster'] : []),
  ];
  const objects = stay ? diff.objects.map((object) => ({ ...object, pruned: false })) : diff.objects;
  return { ...diff, change, objects: [...own, ...objects], notes };
}

/** An Application that a parent renders is among the parent's objects, and is shown there. */
function ownChanges(old: Application | undefined, now: Application | undefined, time: TimeLimit): ObjectDiff[] {
  if ([old, now].every((app) => !app || (app.parent && !app.set))) return [];
  const [before = [], after = []] = [old, now].map((app) => app && [{ doc: app.doc }]);
  // Its set deletes an Application that it no longer generates. Nothing deletes one that was applied by hand.
  return describe(differences(before, after, time), { time }).map((object) => ({
    ...object,
    pruned: object.pruned && old?.set !== undefined,
  }));
}

function deletesItsObjects({ doc }: Application): boolean {
  const finalizers = itemsOf(nodeAt(doc, 'metadata', 'finalizers'));
  return finalizers.some((name) => textOf(name).startsWith('resources-finalizer.argocd.argoproj.io'));
}
