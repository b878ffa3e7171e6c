import { type Line, showLines } from '../fields/lines.js';
import { showObject } from '../fields/objects.js';
import {
  type AppDiff,
  type Baseline,
  buildChangeOf,
  type DiffReport,
  type FieldDiff,
  type Fix,
  type ObjectDiff,
  type Remark,
  statusOf,
} from '../model.js';
import { buildChangeWords, fixNotes, randomNotes, reportNotes, summary } from './summary.js';

const LINE_WIDTH = 118;

export function asText(report: DiffReport, color: boolean): string {
  const { against } = report;
  const apps = report.apps.filter((app) => statusOf(app, against) !== 'equal' || app.random.length);
  const sections = apps.flatMap((app): Line[] => [heading(app, against), ...appLines(app, against), []]);
  const fixes = fixNotes(report).map(
    ([fix, note]): Line => [
      [`  ${fix}`, 'alert'],
      [`: ${note}`, 'plain'],
    ],
  );
  const notes = reportNotes(report).map((note): Line => [[`  note: ${note}`, 'note']]);
  return showLines([...sections, [[summary(report), 'heading']], ...fixes, ...notes], color);
}

/** The apps that the change reaches, or without `--affected` those that are not equal. */
export function asNames({ apps, against, unaffected }: DiffReport): string {
  const named = apps.filter(
    (app) => !app.isDefinition && (unaffected !== undefined || !['equal', 'skipped'].includes(statusOf(app, against))),
  );
  return showLines(
    named.map(({ name }) => [[name, 'plain']]),
    false,
  );
}

function heading(app: AppDiff, against: Baseline): Line {
  const build = buildChangeOf(app);
  const words = build ? buildChangeWords(build, against) : app.change;
  return [
    [app.name, 'heading'],
    [words ? `  (${words})` : '', build === 'newly-broken' ? 'removed' : 'alert'],
  ];
}

function appLines(app: AppDiff, against: Baseline): Line[] {
  const marked = (text: string | undefined, mark: string): Line[] =>
    text?.split('\n').map((line) => [[`${mark} ${line}`, 'alert']]) ?? [];
  const remarks = (all: readonly Remark[], word: string): Line[] =>
    all.flatMap(({ place, message, hint }): Line[] => [
      [
        [`! ${word}`, 'alert'],
        [` ${place && `${place}: `}${message}`, 'plain'],
      ],
      ...(hint ? [[[`    ${hint}`, 'note']] as const] : []),
    ]);
  const [formerly] = app.errorBefore?.split('\n') ?? [];
  const [whySkipped, ...hints] = app.skipped?.split('\n') ?? [];
  const isTold = against.kind === 'revision' ? app.error?.startsWith(formerly ?? '') : app.error !== undefined;
  return [
    ...marked(app.error, '!'),
    ...(formerly === undefined || isTold
      ? []
      : marked(formerly, against.kind === 'revision' ? `  at ${against.name}:` : '!')),
    ...marked(whySkipped, '? skipped:'),
    ...hints.map((hint): Line => [[`    ${hint}`, 'note']]),
    ...app.objects.flatMap(objectLines),
    ...remarks(app.kept, 'kept'),
    ...remarks(app.warnings, 'new warning'),
    ...randomNotes(app).flatMap(([sentence, fields]) => [
      ...marked(`${sentence}:`, '?'),
      ...fields.map((field): Line => [[`    ${field}`, 'note']]),
    ]),
  ];
}

export function showFixes(fixes: readonly Fix[]): string {
  return fixes.length ? `  (${fixes.join(', ')})` : '';
}

function objectLines(diff: ObjectDiff): Line[] {
  const { change, whole, pruned } = diff;
  if (change === 'changed') return [[[`~ ${showObject(diff)}`, 'heading']], ...diff.fields.flatMap(fieldLines)];
  const title: Line = [
    [`${change === 'added' ? '+' : '-'} ${showObject(diff)}`, change],
    [`  ${change}`, 'note'],
    [pruned ? ', WOULD BE PRUNED' : '', 'alert'],
    [showFixes(diff.fixes), 'alert'],
  ];
  return [title, ...(whole?.lines ?? [])];
}

function fieldLines({ path, lines, reordered, place, fixes }: FieldDiff): Line[] {
  const label = `    ${path}${reordered ? ', order' : ''}`;
  const title: Line = [
    [label, 'plain'],
    [showFixes(fixes), 'alert'],
  ];
  const fits = label.length + showFixes(fixes).length + place.length < LINE_WIDTH;
  const titles: Line[] =
    fits || !place ? [[...title, [place && `  ${place}`, 'note']]] : [title, [[`    ${place}`, 'note']]];
  return [...titles, ...lines];
}
