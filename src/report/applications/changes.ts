import { type Application, specText } from '../../applications/application.js';
import type { Rendered } from '../../applications/render/application.js';
import { telltaleSecrets } from '../../applications/secrets.js';
import type { Workspace } from '../../applications/workspace.js';
import { addTo } from '../../collections/groups.js';
import { Catalog } from '../../kubernetes/merging/catalog.js';
import { setAt } from '../../resource/metadata.js';
import { itemsOf, type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { type DescribeOptions, describe } from '../compare/describe.js';
import { differences } from '../compare/differences.js';
import { chartOf } from '../compare/random.js';
import { failed, NOTHING, type Side, skipText } from '../compare/side.js';
import type { TimeLimit } from '../compare/time-limit.js';
import { compareWithRevision } from '../compare/with-revision.js';
import { objectName } from '../fields/objects.js';
import { type AppDiff, noDifferences, type ObjectDiff } from '../model.js';
import { IgnoredFields } from './ignore.js';

/** An Application as one of the two trees has it. */
export interface Version {
  readonly app: Application;
  readonly workspace: Workspace;
  readonly rendered: Rendered;
  /** The Applications that it holds, with their renders. */
  readonly children: readonly Pick<Version, 'app' | 'rendered'>[];
}

export function sideOf(rendered: Rendered): Side {
  return rendered.status === 'rendered' ? rendered : failed(rendered.error);
}

/** Whether a chart or a function may have run. */
export function mayVary(rendered: Rendered): boolean {
  return rendered.inputs.ranProgram || sideOf(rendered).objects.some(chartOf);
}

/** What a change does to an Application's objects, and to the Application itself. */
export async function compareVersions(
  old: Version | undefined,
  now: Version | undefined,
  time: TimeLimit,
): Promise<AppDiff> {
  const { app, rendered } = (now ?? old) as Version;
  const change = old && now ? undefined : now ? 'added' : 'removed';
  const specSecrets = secretsMadeBy([old, now].flatMap((version) => (version ? [version, ...version.children] : [])));
  const own = ownChanges(old?.app, now?.app, { time, specSecrets });
  if (rendered.status === 'skipped')
    return { ...noDifferences(app.id), change, objects: own, skipped: skipText(rendered.error) };

  const moves = old && now && destinationOf(old.app) !== destinationOf(now.app);
  const side = (version: Version, render = version.rendered): Side => {
    const found = time.checked(sideOf(render));
    return moves ? inDestination(found, version.app) : found;
  };
  const again = async (version: Version): Promise<Side> =>
    side(version, await version.workspace.render(version.app, { timeout: time.secondsLeft }));
  // What could not be rendered then was not broken: its objects are just not known.
  const isUnknown = old?.rendered.status === 'skipped';
  const after = now ? side(now) : NOTHING;
  const before = old?.rendered === now?.rendered ? after : old && !isUnknown ? side(old) : NOTHING;
  const canVary = old && now && (mayVary(old.rendered) || mayVary(now.rendered));
  const ignored = new IgnoredFields(app);
  const diff = await compareWithRevision(app.id, before, after, {
    time,
    specSecrets,
    destination: destinationOf(app),
    repeat: canVary ? async () => [await again(old), await again(now)] : undefined,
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

/** For an Application or a set among these, the values of the Secrets that it renders. */
function secretsMadeBy(versions: Version['children']): (doc: MapNode) => string[] {
  const byDefiner = new Map<string, Rendered[]>();
  for (const { app, rendered } of versions) {
    for (const name of app.set ? [app.name, app.set] : [app.name]) addTo(byDefiner, name, rendered);
  }
  return (doc) => {
    const objects = byDefiner.get(objectName(doc).name)?.flatMap((rendered) => sideOf(rendered).objects) ?? [];
    return telltaleSecrets(objects.map((object) => object.doc));
  };
}

function destinationOf(app: Application): string {
  return specText(app, 'destination', 'namespace');
}

/** An object that names no namespace moves with the destination, so the old one is pruned. */
function inDestination(side: Side, app: Application): Side {
  const catalog = new Catalog();
  for (const { doc } of side.objects) if (objectName(doc).kind === 'CustomResourceDefinition') catalog.addCrd(doc);
  const namespace = nodeAt(app.doc, 'spec', 'destination', 'namespace');
  const objects = side.objects.map((object) => {
    const name = objectName(object.doc);
    if (name.namespace || catalog.isClusterWide(name)) return object;
    return { ...object, doc: setAt(object.doc, ['metadata', 'namespace'], namespace) };
  });
  return { ...side, objects };
}

/** An Application that a parent renders is among the parent's objects, and is shown there. */
function ownChanges(
  old: Application | undefined,
  now: Application | undefined,
  options: DescribeOptions,
): ObjectDiff[] {
  if ([old, now].every((app) => !app || (app.parent && !app.set))) return [];
  const [before = [], after = []] = [old, now].map((app) => app && [{ doc: app.doc }]);
  // Its set deletes an Application that it no longer generates. Nothing deletes one that was applied by hand.
  return describe(differences(before, after, options.time), options).map((object) => ({
    ...object,
    pruned: object.pruned && old?.set !== undefined,
  }));
}

function deletesItsObjects({ doc }: Application): boolean {
  const finalizers = itemsOf(nodeAt(doc, 'metadata', 'finalizers'));
  return finalizers.some((name) => textOf(name).startsWith('resources-finalizer.argocd.argoproj.io'));
}
