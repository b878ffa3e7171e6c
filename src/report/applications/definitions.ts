/** Sets, files and folders from which no Application, or not every one, could be had. */
import type { Skipped } from '../../applications/application.js';
import type { FoundApplications } from '../../applications/find.js';
import { groupBy } from '../../collections/groups.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { MapNode } from '../../yaml/tree.js';
import { describe } from '../compare/describe.js';
import { differences } from '../compare/differences.js';
import { errorText, failed, skipText, withoutLines } from '../compare/side.js';
import type { TimeLimit } from '../compare/time-limit.js';
import { type AppDiff, noDifferences } from '../model.js';
import type { NamedPaths } from './named-paths.js';

export interface DefinitionDiff {
  readonly diff: AppDiff;
  /** It was edited, or fails for other reasons than before. */
  readonly isChanged: boolean;
  /** The change may get to the Applications that it would give. */
  readonly isReached: boolean;
}

/** Without a revision, what is broken is so on both sides. */
export function unexpanded({ skipped }: FoundApplications): AppDiff[] {
  return Array.from(bySubject(skipped), ([subject, entries]) => told(subject, entries, entries));
}

export function unexpandedSince(
  then: FoundApplications,
  now: FoundApplications,
  { files, named, time }: { readonly files: FileTree; readonly named: NamedPaths; readonly time: TimeLimit },
): DefinitionDiff[] {
  const [former, current] = [bySubject(then.skipped), bySubject(now.skipped)];
  const [expandedThen, expandedNow] = [expanded(then), expanded(now)];
  return [...new Set([...current.keys(), ...former.keys()])].flatMap((subject) => {
    const [before = [], after = []] = [former.get(subject), current.get(subject)];
    const diff = told(subject, before, after);
    const [old, docs] = [docsOf(before), docsOf(after)];
    const exists = ({ definition }: Skipped): boolean =>
      typeof definition === 'string' ? 'path' in files.find(definition) : expandedNow.has(subject);
    const isGone = after.length === 0 && !before.some(exists);
    const isNew = before.length === 0 && docs.length > 0 && !expandedThen.has(subject);
    // Only what is skipped is kept as it was written, so there is nothing to compare with what a side expands.
    const isComparable = isGone || isNew || (old.length > 0 && docs.length > 0);
    const edits = isComparable ? differences(asObjects(old), asObjects(docs), time) : [];
    const objects = describe(edits, { time }).map((object) => ({ ...object, pruned: false }));
    if (after.length === 0 && objects.length === 0 && diff.errorBefore === undefined) return [];
    const isChanged = objects.length > 0 || reasons(before) !== reasons(after);
    const isReached =
      isChanged ||
      after.some(({ definition }) =>
        typeof definition === 'string' ? named.isChanged(definition) : named.areChanged(definition),
      );
    return {
      diff: { ...diff, objects, change: isGone ? 'removed' : isNew ? 'added' : undefined },
      isChanged,
      isReached,
    };
  });
}

function expanded({ applications }: FoundApplications): Set<string> {
  return new Set(applications.flatMap(({ name, set }) => [`Application ${name}`, `ApplicationSet ${set}`]));
}

function bySubject(skipped: readonly Skipped[]): Map<string, Skipped[]> {
  return groupBy(skipped, ({ subject }) => subject);
}

function told(subject: string, before: readonly Skipped[], after: readonly Skipped[]): AppDiff {
  const error = brokenIn(after);
  const skipped = error || after.length === 0 ? undefined : after.map((one) => skipText(one.error)).join('\n');
  return { ...noDifferences(subject), isDefinition: true, error, errorBefore: brokenIn(before), skipped };
}

function brokenIn(entries: readonly Skipped[]): string | undefined {
  const error = entries.find(({ broken }) => broken)?.error;
  return error && errorText(failed(error));
}

function reasons(entries: readonly Skipped[]): string {
  return entries.map(({ error }) => withoutLines(error.reason)).join('\n');
}

function docsOf(entries: readonly Skipped[]): MapNode[] {
  return [...new Set(entries.flatMap(({ definition }) => (typeof definition === 'string' ? [] : definition)))];
}

function asObjects(docs: readonly MapNode[]): { doc: MapNode }[] {
  return docs.map((doc) => ({ doc }));
}
