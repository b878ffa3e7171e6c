import { KustardError } from '../diagnostics/error.js';
import { showPlace } from '../diagnostics/place.js';
import type { Warning } from '../diagnostics/warning.js';
import type { BuildResult, BuiltObject } from '../engine/interfaces/request.js';
import { hide } from '../secrets/mask.js';
import type { AppSettings } from '../settings/table.js';
import { sameValue } from '../yaml/equal.js';
import type { MapNode, Node } from '../yaml/tree.js';
import { scalarsIn } from '../yaml/tree.js';
import { type FieldChange, fieldChanges } from './changes.js';
import { type ObjectName, type ObjectPair, objectName, pairObjects } from './objects.js';
import { showPath, valueAt } from './paths.js';

/** The value of each setting with which kustard does what kustomize does. kustomize ignores annotations too. */
const SWITCHED_OFF = { 'name-tracking': 'off', 'env-files': 'literal', 'crd-aware': false, substitute: false } as const;

/** The setting behind a difference. `compat` is what only that setting turns off, such as dates that stay text. */
export type Fix = keyof typeof SWITCHED_OFF | 'compat';

export interface FieldDiff {
  readonly path: string;
  readonly before: Node | undefined;
  readonly after: Node | undefined;
  readonly reordered: boolean;
  /** `file:line` of the new value, or of the one that was removed. */
  readonly place: string;
  readonly fixes: readonly Fix[];
}

/** Secrets' values are hidden in all of it. */
export interface ObjectDiff extends ObjectName {
  readonly change: 'added' | 'removed' | 'changed';
  readonly fields: readonly FieldDiff[];
  /** The whole object, if it was added or removed. */
  readonly object?: MapNode;
  readonly fixes: readonly Fix[];
}

export interface Comparison {
  readonly objects: readonly ObjectDiff[];
  /** Data that kustomize drops and kustard keeps, under `compat` too. */
  readonly kept: readonly Warning[];
}

/** Builds the app, traced, with these settings on top of its own. */
export type Builder = (settings: Partial<AppSettings>) => Promise<BuildResult>;

type Blame = (pair: ObjectPair, change?: FieldChange) => Fix[];

export function compareBuilds(before: readonly BuiltObject[], after: readonly BuiltObject[]): Comparison {
  return { objects: describe(differingPairs(before, after), () => []), kept: [] };
}

/** What the app's settings change against kustomize, and which of them causes each change. */
export async function compareWithKustomize(build: Builder): Promise<Comparison> {
  const ours = await build({});
  const theirs = await build({ ...SWITCHED_OFF, compat: true, strict: false });
  const pairs = differingPairs(theirs.objects, ours.objects);
  const blame = pairs.length ? await blameFixes(build, ours) : () => [];
  return {
    objects: describe(pairs, blame),
    kept: ours.warnings.filter(({ code }) => code === 'kept'),
  };
}

function differingPairs(before: readonly BuiltObject[], after: readonly BuiltObject[]): ObjectPair[] {
  return pairObjects(before, after).filter(([old, now]) => !sameValue(old?.doc, now?.doc));
}

/** A fix is behind a change if the field comes out otherwise with that fix alone switched off. */
async function blameFixes(build: Builder, ours: BuildResult): Promise<Blame> {
  const trials: {
    fix: Fix;
    partners: Map<BuiltObject | undefined, BuiltObject | undefined>;
    objects: readonly BuiltObject[];
  }[] = [];
  const needed: Fix[] = [];
  for (const [fix, off] of Object.entries(SWITCHED_OFF) as [Fix, unknown][]) {
    try {
      const { objects } = await build({ [fix]: off, strict: false });
      trials.push({ fix, objects, partners: new Map(pairObjects(ours.objects, objects)) });
    } catch (error) {
      if (!(error instanceof KustardError)) throw error;
      needed.push(fix);
    }
  }
  return ([old, now], change) => {
    const behind = trials.filter(({ partners, objects }) => {
      if (!now) return pairObjects(objects, old ? [old] : [])[0]?.[0] !== undefined;
      const partner = partners.get(now);
      if (!partner || !change) return !partner;
      return !sameValue(valueAt(partner.doc, change.path), valueAt(now.doc, change.path));
    });
    if (behind.length) return behind.map(({ fix }) => fix);
    return needed.length ? needed : ['compat'];
  };
}

function describe(pairs: readonly ObjectPair[], blame: Blame): ObjectDiff[] {
  return pairs.map((pair) => {
    const [old, now] = pair;
    const { doc } = (now ?? old) as BuiltObject;
    const shown = objectName(hide(doc));
    if (!old || !now) {
      return { ...shown, change: now ? 'added' : 'removed', fields: [], object: hide(doc), fixes: blame(pair) };
    }
    const fields = fieldChanges(old.doc, now.doc).map((change): FieldDiff => {
      const value = (change.after ?? change.before) as Node;
      return {
        path: showPath(change.path, old.doc, now.doc),
        before: change.before && hide(change.before),
        after: change.after && hide(change.after),
        reordered: change.reordered ?? false,
        place: showPlace(value.source ? value : (scalarsIn(value)[0] ?? value)),
        fixes: blame(pair, change),
      };
    });
    return { ...shown, change: 'changed', fields, fixes: [...new Set(fields.flatMap(({ fixes }) => fixes))] };
  });
}
