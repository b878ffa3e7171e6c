import type { Application, Skipped } from '../../applications/application.js';
import type { FoundApplications } from '../../applications/find.js';
import { groupBy } from '../../collections/groups.js';
import { errorText, failed } from '../compare/side.js';
import { type AppDiff, noDifferences } from '../model.js';

export type ApplicationPair = readonly [before: Application | undefined, after: Application | undefined];

/** Pairs the Applications of two trees by name, and by namespace where a name is not enough. */
export function pairApplications(before: readonly Application[], after: readonly Application[]): ApplicationPair[] {
  const [old, now] = [groupBy(before, ({ name }) => name), groupBy(after, ({ name }) => name)];
  const pairs = after.map((app): ApplicationPair => {
    const namesakes = old.get(app.name) ?? [];
    const isClear = namesakes.length === 1 && now.get(app.name)?.length === 1;
    return [namesakes.find(({ namespace }) => isClear || namespace === app.namespace), app];
  });
  const paired = new Set(pairs.map(([app]) => app));
  return [...pairs, ...before.filter((app) => !paired.has(app)).map((app): ApplicationPair => [app, undefined])];
}

/** The definitions that gave no Application, or not every one, each with whether the change has a part in that. */
export function skippedDefinitions(
  now: FoundApplications,
  then?: FoundApplications,
): { diff: AppDiff; isChanged: boolean }[] {
  const [current, former] = [now.skipped, then?.skipped ?? []].map((all) => groupBy(all, ({ subject }) => subject)) as [
    Groups,
    Groups,
  ];
  const reasons = (all: readonly Skipped[] = []): string => all.map(({ error }) => error.reason).join('\n');
  const brokenIn = (all: readonly Skipped[] = []): string | undefined => {
    const error = all.find(({ broken }) => broken)?.error;
    return error && errorText(failed(error));
  };
  return [...new Set([...current.keys(), ...former.keys()])].flatMap((subject) => {
    const [after, before] = [current.get(subject), former.get(subject)];
    const error = brokenIn(after);
    const errorBefore = then ? brokenIn(before) : error;
    const skipped = error ? undefined : after?.map((one) => one.error.message).join('\n');
    if (!after && !errorBefore) return [];
    return {
      diff: { ...noDifferences(subject), isDefinition: true, error, errorBefore, skipped },
      isChanged: reasons(after) !== reasons(before),
    };
  });
}

type Groups = Map<string, Skipped[]>;
