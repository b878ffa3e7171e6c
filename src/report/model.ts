/** What `diff` found. It is plain data with every secret hidden, so a thread can send it and any format can show it. */
import type { Repair } from '../settings/repairs.js';
import type { Line } from './fields/lines.js';
import type { ObjectName } from './fields/objects.js';

/** The setting or the repair behind a difference. `compat` is what only that setting turns off. */
export type Fix = 'name-tracking' | 'env-files' | 'crd-aware' | 'substitute' | 'compat' | Repair;

export interface FieldDiff {
  readonly path: string;
  /** The values as JSON, in which large integers stay exact. */
  readonly before: string | undefined;
  readonly after: string | undefined;
  readonly lines: readonly Line[];
  readonly reordered: boolean;
  /** The value is the name of a generated object, and only its hash changed. */
  readonly rehashed: boolean;
  /** `file:line` of the new value, or of the one that was removed. */
  readonly place: string;
  readonly fixes: readonly Fix[];
}

export interface ObjectDiff extends ObjectName {
  readonly change: 'added' | 'removed' | 'changed';
  readonly fields: readonly FieldDiff[];
  /** The whole object as JSON, with its lines and its place, if it was added or removed. */
  readonly whole?: { readonly json: string; readonly lines: readonly Line[]; readonly place: string } | undefined;
  /** It was removed, and Argo CD deletes it from the cluster when it prunes. */
  readonly pruned: boolean;
  readonly fixes: readonly Fix[];
}

export interface Remark {
  readonly place: string;
  readonly message: string;
  readonly hint?: string | undefined;
}

/** A field, or with an empty path a whole object, that comes out otherwise each time it is rendered. */
export interface RandomValue {
  /** What printed the object, such as `the chart redis`. */
  readonly renderer: string;
  readonly object: string;
  readonly path: string;
}

export interface AppDiff {
  /** A kustomization's folder as people see it, or an Application's name. */
  readonly name: string;
  /** It is no app, but an ApplicationSet or a file from which not all Applications could be had. */
  readonly isDefinition?: boolean | undefined;
  /** Set if only one side has the app. */
  readonly change?: 'added' | 'removed' | undefined;
  readonly objects: readonly ObjectDiff[];
  /** Where kustard knowingly departs from kustomize, under `compat` too. */
  readonly kept: readonly Remark[];
  /** Those that the other side does not have. */
  readonly warnings: readonly Remark[];
  readonly random: readonly RandomValue[];
  /** How many changes `ignoreDifferences` hides. */
  readonly ignored: number;
  /** What a reader must know to trust the comparison. None is a difference. */
  readonly notes: readonly string[];
  /** Why the working tree does not build. */
  readonly error?: string | undefined;
  /** Why the other side does not. */
  readonly errorBefore?: string | undefined;
  /** `error` is why the two sides could not be compared, and says nothing of either. */
  readonly uncompared?: boolean | undefined;
  /** Why its objects cannot be had offline. */
  readonly skipped?: string | undefined;
}

export type Baseline =
  | { readonly kind: 'revision'; readonly name: string; readonly commit: string }
  /** kustard itself, with every fix and repair off. */
  | { readonly kind: 'compat'; readonly name: string }
  | { readonly kind: 'kustomize'; readonly name: string };

export interface DiffReport {
  readonly against: Baseline;
  readonly noun: 'kustomization' | 'Application';
  readonly apps: readonly AppDiff[];
  /** With `--affected`: how many more apps there are, which the change does not reach. */
  readonly unaffected?: number | undefined;
  /** And how many Applications and definitions do not render here, but name no changed path. */
  readonly unseen?: number | undefined;
}

export function noDifferences(name: string): AppDiff {
  return { name, objects: [], kept: [], warnings: [], random: [], ignored: 0, notes: [] };
}

export type BuildChange = 'newly-broken' | 'still-broken' | 'mended';

export function buildChangeOf({ change, error, errorBefore, uncompared }: AppDiff): BuildChange | undefined {
  if (uncompared || change === 'removed') return undefined;
  if (error === undefined) return errorBefore === undefined ? undefined : 'mended';
  return errorBefore === undefined ? 'newly-broken' : 'still-broken';
}

export type Status = 'equal' | 'different' | 'failed' | 'skipped';

export function statusOf(app: AppDiff, against: Baseline): Status {
  const build = buildChangeOf(app);
  // That only one of two programs builds an app is what the comparison is there to find.
  if (app.uncompared || build === 'still-broken' || (build === 'newly-broken' && against.kind !== 'kustomize'))
    return 'failed';
  if (build || app.change || app.objects.length || app.kept.length || app.warnings.length) return 'different';
  return app.skipped === undefined ? 'equal' : 'skipped';
}

/** As diff(1). With `--affected` the question is what the change does, and an app that was broken before is no trouble. */
export function exitStatusOf({ apps, against, unaffected }: DiffReport): 0 | 1 | 2 {
  const isExcused = (app: AppDiff): boolean => unaffected !== undefined && app.errorBefore !== undefined;
  if (apps.some((app) => statusOf(app, against) === 'failed' && !isExcused(app))) return 2;
  const quiet: Status[] = unaffected === undefined ? ['equal', 'skipped'] : ['equal'];
  return apps.every((app) => quiet.includes(statusOf(app, against))) ? 0 : 1;
}
