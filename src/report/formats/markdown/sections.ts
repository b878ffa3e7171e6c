import { groupBy } from '../../../collections/groups.js';
import { showObject } from '../../fields/objects.js';
import { type AppDiff, type BuildChange, buildChangeOf, type DiffReport, type Remark } from '../../model.js';
import { buildChangeWords, randomNotes } from '../summary.js';
import { changeEntry, type Entry, messageEntry, prunedEntry, remarkEntry, splitPlace, wholeEntry } from './entries.js';
import { code } from './escape.js';
import { shared, sharedChanges } from './shared.js';

export interface Section {
  readonly title: string;
  /** It is not the change's doing, so a reader must open it. */
  readonly isFolded?: boolean;
  readonly entries: readonly Entry[];
}

/** An entry is shown whole or not at all, so it stays small. */
const MOST_PRUNED_IN_ENTRY = 20;

/** All that the report has to tell, the gravest first. */
export function sectionsOf({ apps, against }: DiffReport): Section[] {
  const having = (change: BuildChange | undefined): AppDiff[] => apps.filter((app) => buildChangeOf(app) === change);
  const title = (change: BuildChange): string =>
    buildChangeWords(change, { ...against, name: code(against.name) }).replace(/^\w/, (first) => first.toUpperCase());
  const mended = having('mended');
  const random = shared(
    apps,
    (app) => randomNotes(app).map(([sentence, fields]) => [`${sentence}:`, ...fields].join('\n  ')),
    String,
  );
  return [
    { title: title('newly-broken'), entries: messages(having('newly-broken'), ({ error }) => error) },
    { title: 'Not compared', entries: messages(having(undefined), ({ error }) => error) },
    { title: 'Would be pruned', entries: pruned(apps) },
    { title: 'New warnings', entries: remarks(apps, ({ warnings }) => warnings) },
    { title: 'Changed', entries: sharedChanges(apps).map(changeEntry) },
    { title: 'Added or removed', entries: wholes(apps.filter((app) => buildChangeOf(app) !== 'mended')) },
    { title: 'Where kustomize does otherwise', entries: remarks(apps, ({ kept }) => kept) },
    {
      title: title('mended'),
      entries: [
        ...messages(mended, ({ errorBefore }) => `It failed with: ${firstLine(errorBefore)}`),
        ...wholes(mended),
      ],
    },
    { title: 'Rendered at random', entries: random.map(messageEntry) },
    { title: 'Not rendered', isFolded: true, entries: causes(apps, ({ skipped }) => skipped) },
    {
      title: title('still-broken'),
      isFolded: true,
      entries: causes(having('still-broken'), ({ error }) => firstLine(error)),
    },
  ];
}

function firstLine(text = ''): string {
  return text.split('\n', 1)[0] as string;
}

type MessageOf = (app: AppDiff) => string | undefined;

function messages(apps: readonly AppDiff[], messageOf: MessageOf): Entry[] {
  return shared(apps, (app) => [messageOf(app) ?? []].flat(), firstLine).map(messageEntry);
}

/** One entry for each reason, in however many places it holds. */
function causes(apps: readonly AppDiff[], messageOf: MessageOf): Entry[] {
  const reasonOf = (message: string): string => splitPlace(message)[1];
  return shared(apps, (app) => [messageOf(app) ?? []].flat(), reasonOf).map(messageEntry);
}

function remarks(apps: readonly AppDiff[], remarksOf: (app: AppDiff) => readonly Remark[]): Entry[] {
  return shared(apps, remarksOf, ({ place, message }) => `${place} ${message}`).map(remarkEntry);
}

function wholes(apps: readonly AppDiff[]): Entry[] {
  return shared(
    apps,
    ({ objects }) => objects.filter((object) => object.whole && !object.pruned),
    ({ change, whole }) => `${change} ${whole?.json}`,
  ).map(wholeEntry);
}

function pruned(apps: readonly AppDiff[]): Entry[] {
  const all = shared(apps, ({ objects }) => objects.filter((object) => object.pruned), showObject);
  return [...groupBy(all, (one) => JSON.stringify(one.apps)).values()].flatMap((group) => {
    const parts = groupBy(group.entries(), ([index]) => Math.floor(index / MOST_PRUNED_IN_ENTRY));
    return Array.from(parts.values(), (part) => prunedEntry(part.map(([, one]) => one)));
  });
}
