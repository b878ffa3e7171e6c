import { count, type Line, plainText } from '../../fields/lines.js';
import { showObject } from '../../fields/objects.js';
import { type AppDiff, buildChangeOf, type DiffReport, type ObjectDiff, type Remark } from '../../model.js';
import { buildChangeWords, randomNotes } from '../summary.js';
import { showFixes } from '../text.js';
import { code, codeBlock, codeList, folded, placeLink } from './escape.js';
import { distinct, type Shared, type SharedChange, shared, sharedChanges } from './shared.js';

/** How much an entry may show: this many lines of a hunk, and names in a list. */
export interface Detail {
  readonly most: number;
  readonly sourceUrl: string | undefined;
}

export interface Section {
  readonly title: string;
  /** It is not the change's doing, so a reader must open it. */
  readonly isFolded?: boolean;
  readonly entries: readonly ((detail: Detail) => string)[];
}

const NAMES_IN_LINE = 3;
/** A longer object that came or went whole is folded away. */
const MOST_OPEN_LINES = 40;

/** All that the report has to tell, the gravest first. */
export function sectionsOf({ apps, against }: DiffReport): Section[] {
  const having = (change: string | undefined): AppDiff[] => apps.filter((app) => buildChangeOf(app) === change);
  const title = (change: Parameters<typeof buildChangeWords>[0]): string =>
    buildChangeWords(change, { ...against, name: code(against.name) }).replace(/^\w/, (first) => first.toUpperCase());
  const [built, mended] = [having(undefined), having('mended')];
  const texts = (among: readonly AppDiff[], textOf: (app: AppDiff) => string | undefined): Shared<string>[] =>
    shared(
      among,
      (app) => [textOf(app) ?? []].flat(),
      (text) => text.split('\n', 1)[0] as string,
    );
  const remarks = (remarksOf: (app: AppDiff) => readonly Remark[]): Section['entries'] =>
    shared(apps, remarksOf, ({ place, message }) => `${place} ${message}`).map(remarkEntry);
  const wholes = (among: readonly AppDiff[], pruned: boolean): Shared<ObjectDiff>[] =>
    shared(
      among,
      ({ objects }) => objects.filter((object) => object.whole && object.pruned === pruned),
      (object) => (pruned ? showObject(object) : `${object.change} ${object.whole?.json}`),
    );
  const random = shared(
    apps,
    (app) => randomNotes(app).map(([sentence, fields]) => [`${sentence}:`, ...fields].join('\n  ')),
    String,
  );
  return [
    { title: title('newly-broken'), entries: texts(having('newly-broken'), ({ error }) => error).map(textEntry) },
    { title: 'Not compared', entries: texts(built, ({ error }) => error).map(textEntry) },
    { title: 'Would be pruned', entries: wholes(apps, true).map(wholeEntry) },
    { title: 'New warnings', entries: remarks(({ warnings }) => warnings) },
    { title: 'Changed', entries: sharedChanges(apps).map(changeEntry) },
    {
      title: 'Added or removed',
      entries: wholes(
        apps.filter((app) => buildChangeOf(app) !== 'mended'),
        false,
      ).map(wholeEntry),
    },
    { title: 'Where kustomize does otherwise', entries: remarks(({ kept }) => kept) },
    {
      title: title('mended'),
      entries: [
        ...texts(mended, ({ errorBefore }) => `It failed with: ${errorBefore?.split('\n')[0]}`).map(textEntry),
        ...wholes(mended, false).map(wholeEntry),
      ],
    },
    { title: 'Rendered at random', entries: random.map(textEntry) },
    {
      title: title('still-broken'),
      isFolded: true,
      entries: texts(having('still-broken'), ({ error }) => error?.split('\n')[0]).map(textEntry),
    },
    { title: 'Not rendered', isFolded: true, entries: texts(apps, ({ skipped }) => skipped).map(textEntry) },
  ];
}

/** A line that names the apps, or only counts them. Then the list follows, folded. */
function appsOf(apps: readonly string[], { most }: Detail): [line: string, list: string] {
  if (apps.length <= NAMES_IN_LINE) return [codeList(apps, NAMES_IN_LINE), ''];
  const lines = apps.slice(0, most).map((name) => `- ${code(name)}`);
  if (apps.length > most) lines.push(`- ${apps.length - most} more, left out`);
  return [`${apps.length} apps`, folded(`The ${apps.length} apps`, lines.join('\n'))];
}

function entry(
  subject: string,
  apps: readonly string[],
  places: readonly string[],
  body: string,
  detail: Detail,
): string {
  const [line, list] = appsOf(apps, detail);
  const sources = codeList(distinct(places).filter(Boolean), NAMES_IN_LINE, (place) =>
    placeLink(place, detail.sourceUrl),
  );
  const head = `${subject ? `${subject} in` : 'In'} ${line}${sources && `<br>from ${sources}`}`;
  return [head, body, list].filter(Boolean).join('\n\n');
}

function textEntry({ value, apps }: Shared<string>): (detail: Detail) => string {
  // A long path in front would push the reason out of sight.
  const [, place = '', text = value] = /^(\S+:\d+): (.*)$/s.exec(value) ?? [];
  return (detail) => entry('', apps, [place], codeBlock(text.split('\n'), 'text', detail.most), detail);
}

function remarkEntry({ value: { place, message, hint }, apps }: Shared<Remark>): (detail: Detail) => string {
  return (detail) =>
    entry('', apps, [place], codeBlock(hint ? [message, hint] : [message], 'text', detail.most), detail);
}

/** The sign stays in the first column, without the indent that a terminal has after it. */
function diffLines({ lines }: { readonly lines: readonly Line[] }): string[] {
  return lines.map((line) => plainText(line).replace(/^(.) {4}/, '$1'));
}

function wholeEntry({ value, apps }: Shared<ObjectDiff>): (detail: Detail) => string {
  const { whole = { lines: [], place: '' }, change, pruned, fixes } = value;
  const lines = diffLines(whole);
  const subject = `**${code(showObject(value))}** ${pruned ? 'pruned' : change}${showFixes(fixes)}`;
  return (detail) => {
    const block = codeBlock(lines, 'diff', detail.most);
    const body = pruned || lines.length > MOST_OPEN_LINES ? folded(count(lines.length, 'line'), block) : block;
    // The place of a removed object is in the revision, where no link leads.
    return entry(subject, apps, [whole.place], body, change === 'added' ? detail : { ...detail, sourceUrl: undefined });
  };
}

function changeEntry({ objects, apps, fields }: SharedChange): (detail: Detail) => string {
  const written = fields.filter(({ rehashed }) => !rehashed);
  const hasSeveralSources = distinct(written.map(({ places }) => places[0])).length > 1;
  const lines = fields.flatMap((field) => {
    const head = `@@ ${field.path}${field.reordered ? ', order' : ''} @@${showFixes(field.fixes)}`;
    if (field.rehashed) return `${head}  new hash`;
    return [hasSeveralSources ? `${head}  ${field.places[0]}` : head, ...diffLines(field)];
  });
  const subject = codeList(objects, NAMES_IN_LINE, (name) => `**${code(name)}**`);
  const remains = written.some(({ after }) => after !== undefined);
  return (detail) => {
    const sources = written.filter(({ after }) => !remains || after !== undefined).flatMap(({ places }) => places);
    return entry(
      subject,
      apps,
      sources,
      codeBlock(lines, 'diff', detail.most),
      remains ? detail : { ...detail, sourceUrl: undefined },
    );
  };
}
