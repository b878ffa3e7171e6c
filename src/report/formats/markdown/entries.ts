/** One thing that a comment tells: what it is, in which apps, and from which line. */
import { count, type Line, plainText } from '../../fields/lines.js';
import { showObject } from '../../fields/objects.js';
import type { ObjectDiff, Remark } from '../../model.js';
import { showFixes } from '../text.js';
import { code, codeBlock, codeList, folded, LONGEST_LINE, placeLink } from './escape.js';
import { distinct, type Shared, type SharedChange } from './shared.js';

/** How much an entry may show: this many lines of a hunk, and names in a list. */
export interface Detail {
  readonly most: number;
  readonly sourceUrl: string | undefined;
}

export interface Entry {
  readonly subject: string;
  readonly apps: readonly string[];
  readonly places: readonly string[];
  /** The places are in the revision, where no link leads. */
  readonly isPast?: boolean;
  readonly body: (most: number) => string;
}

const NAMES_IN_LINE = 3;
/** A longer object that came or went whole is folded away. */
const MOST_OPEN_LINES = 40;

export function showEntry(entry: Entry, previous: Entry | undefined, { most, sourceUrl }: Detail): string {
  const { subject, apps, places, isPast, body } = entry;
  const [line, list] = appsOf(apps, previous?.apps ?? [], most);
  const link = (place: string): string => placeLink(place, isPast ? undefined : sourceUrl);
  const sources = codeList(distinct(places).filter(Boolean), NAMES_IN_LINE, link);
  const head = `${subject ? `${subject} in` : 'In'} ${line}${sources && `<br>from ${sources}`}`;
  return [head, body(most), list].filter(Boolean).join('\n\n');
}

/** A line that names the apps, or only counts them. Then the list follows, folded. */
function appsOf(apps: readonly string[], previous: readonly string[], most: number): [line: string, list: string] {
  if (apps.length <= NAMES_IN_LINE) return [codeList(apps, NAMES_IN_LINE), ''];
  if (apps.length === previous.length && apps.every((name, index) => name === previous[index]))
    return [`the same ${apps.length} apps`, ''];
  const lines = apps.slice(0, most).map((name) => `- ${code(name)}`);
  if (apps.length > most) lines.push(`- ${apps.length - most} more, left out`);
  return [`${apps.length} apps`, folded(`The ${apps.length} apps`, lines.join('\n'))];
}

/** A long path in front of a message would push its reason out of sight. */
export function splitPlace(message: string): [place: string, reason: string] {
  const [, place = '', reason = message] = /^(\S+:\d+): (.*)$/s.exec(message) ?? [];
  return [place, reason];
}

export function messageEntry({ values, apps }: Shared<string>): Entry {
  const [, reason] = splitPlace(values[0]);
  const places = values.map((message) => splitPlace(message)[0]);
  return { subject: '', apps, places, body: (most) => codeBlock(reason.split('\n'), 'text', most) };
}

export function remarkEntry({ values: [{ place, message, hint }], apps }: Shared<Remark>): Entry {
  // Unlike a block, these wrap.
  const text = (hint ? [message, hint] : [message]).map((line) => code(line, LONGEST_LINE)).join('<br>');
  return { subject: '', apps, places: [place], body: () => `> ${text}` };
}

/** The sign stays in the first column, without the indent that a terminal has after it. */
function diffLines(lines: readonly Line[] = []): string[] {
  return lines.map((line) => plainText(line).replace(/^(.) {4}/, '$1'));
}

export function wholeEntry({ values: [object], apps }: Shared<ObjectDiff>): Entry {
  const { whole, change, fixes } = object;
  const lines = diffLines(whole?.lines);
  return {
    subject: `**${code(showObject(object))}** ${change}${showFixes(fixes)}`,
    apps,
    places: [whole?.place ?? ''],
    isPast: change === 'removed',
    body: (most) => {
      const block = codeBlock(lines, 'diff', most);
      return lines.length > MOST_OPEN_LINES ? folded(count(lines.length, 'line'), block) : block;
    },
  };
}

/** Of objects that the same apps lose, the names matter most. */
export function prunedEntry(group: readonly Shared<ObjectDiff>[]): Entry {
  const objects = group.map(({ values: [object] }) => object);
  const names = objects.map((object) => `- **${code(showObject(object))}**${showFixes(object.fixes)}`);
  const lines = objects.flatMap(({ whole }, index) => [...(index ? [''] : []), ...diffLines(whole?.lines)]);
  const title = objects.length > 1 ? 'What they held' : 'What it held';
  return {
    subject: '',
    apps: group[0]?.apps ?? [],
    places: objects.map(({ whole }) => whole?.place.replace(/:\d+$/, '') ?? ''),
    isPast: true,
    body: (most) => `${names.join('\n')}\n\n${folded(title, codeBlock(lines, 'diff', most))}`,
  };
}

export function changeEntry({ objects, apps, fields }: SharedChange): Entry {
  const written = fields.filter(({ rehashed }) => !rehashed);
  const hasSeveralSources = distinct(written.map(({ places }) => places[0])).length > 1;
  const lines = fields.flatMap((field) => {
    const head = `@@ ${field.path}${field.reordered ? ', order' : ''} @@${showFixes(field.fixes)}`;
    if (field.rehashed) return `${head}  new hash`;
    return [hasSeveralSources ? `${head}  ${field.places[0]}` : head, ...diffLines(field.lines)];
  });
  const remaining = written.filter(({ after }) => after !== undefined);
  return {
    subject: codeList(objects, NAMES_IN_LINE, (name) => `**${code(name)}**`),
    apps,
    places: (remaining.length ? remaining : written).flatMap(({ places }) => places),
    isPast: !remaining.length,
    body: (most) => codeBlock(lines, 'diff', most),
  };
}
