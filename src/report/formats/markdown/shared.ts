/** Finds what apps have in common, so that a comment says it once. */
import { groupBy } from '../../../collections/groups.js';
import { plainText } from '../../fields/lines.js';
import { showObject } from '../../fields/objects.js';
import type { AppDiff, FieldDiff, ObjectDiff } from '../../model.js';

export interface Shared<T> {
  readonly values: readonly [T, ...T[]];
  readonly apps: readonly string[];
}

/** The things with one key, with the names of all their apps. */
export function shared<T>(
  apps: readonly AppDiff[],
  thingsOf: (app: AppDiff) => readonly T[],
  keyOf: (thing: T) => string,
): Shared<T>[] {
  const all = apps.flatMap((app) => thingsOf(app).map((value) => ({ value, app: app.name })));
  return Array.from(groupBy(all, ({ value }) => keyOf(value)).values(), (group) => ({
    values: group.map(({ value }) => value) as [T, ...T[]],
    apps: distinct(group.map(({ app }) => app)),
  }));
}

export interface SharedChange {
  readonly objects: readonly string[];
  readonly apps: readonly string[];
  readonly fields: readonly (Omit<FieldDiff, 'place'> & { readonly places: readonly string[] })[];
}

/**
 * The changed fields, each once, in groups that the very same objects have. One change may be written in several
 * files, reach objects of other names and lists at other indexes, and give each app its own hash.
 * Those that most apps share come first.
 */
export function sharedChanges(apps: readonly AppDiff[]): SharedChange[] {
  const owners = apps.flatMap((app) => app.objects.map((object) => ({ app: app.name, object })));
  const all = owners.flatMap((owner, id) => owner.object.fields.map((field) => ({ ...owner, id, field })));
  const keyOf = (object: ObjectDiff, { path, fixes, rehashed, lines }: FieldDiff): string =>
    JSON.stringify([object.kind, withoutIndexes(path), fixes, rehashed || lines.map(plainText)]);
  const hunks = [...groupBy(all, ({ object, field }) => keyOf(object, field)).values()];
  const groups = groupBy(hunks, (hunk) => distinct(hunk.map(({ id }) => id)).join());
  const changes = Array.from(groups.values(), (group): SharedChange => {
    const [first = []] = group;
    return {
      objects: distinct(first.map(({ object }) => showObject(object))),
      apps: distinct(first.map(({ app }) => app)),
      fields: group.map((hunk) => {
        const { field } = hunk[0] as (typeof all)[number];
        const path = hunk.every((other) => other.field.path === field.path) ? field.path : withoutIndexes(field.path);
        return { ...field, path, places: distinct(hunk.map((other) => other.field.place)) };
      }),
    };
  });
  const isHashOnly = ({ fields }: SharedChange): number => Number(fields.every(({ rehashed }) => rehashed));
  return changes.sort((a, b) => isHashOnly(a) - isHashOnly(b) || b.apps.length - a.apps.length);
}

function withoutIndexes(path: string): string {
  return path.replace(/\[\d+\]/g, '[*]');
}

export function distinct<T>(values: readonly T[]): T[] {
  return [...new Set(values)];
}
