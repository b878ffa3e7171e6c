import type { Application } from '../../applications/application.js';
import { groupBy } from '../../collections/groups.js';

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
