import { KustardError } from '../../../diagnostics/error.js';
import { count } from '../../fields/lines.js';
import type { DiffReport } from '../../model.js';
import { fixNotes, reportNotes, summary, totals } from '../summary.js';
import { type Detail, showEntry } from './entries.js';
import { code, folded, LONGEST_LINE } from './escape.js';
import { type Section, sectionsOf } from './sections.js';
import { summaryTable } from './table.js';

export interface MarkdownOptions {
  /** The default is what a comment on GitHub may hold. */
  readonly maxLength?: number | undefined;
  /** The address below which the working folder's files can be seen, to link each place to its line. */
  readonly sourceUrl?: string | undefined;
}

const GITHUB_LIMIT = 65_536;
const SHORTEST = 2000;
/** Kept free for saying what was left out. */
const LAST_WORDS = 600;
/** Long hunks are cut shorter and shorter before any entry is left out whole. */
const DETAILS = [1000, 200, 50, 15];

/** A comment for a pull request. */
export function asMarkdown(report: DiffReport, { maxLength = GITHUB_LIMIT, sourceUrl }: MarkdownOptions = {}): string {
  if (maxLength < SHORTEST) throw new KustardError(`--max-length must be at least ${SHORTEST}`);
  const { against } = report;
  const opening = [
    `**${summary(report, code(against.name))}**`,
    summaryTable(report, maxLength / 8),
    ...alerts(report),
  ];
  const head = opening.filter(Boolean).join('\n\n');
  const foot = notes(report, maxLength / 4);
  const sections = sectionsOf(report).filter(({ entries }) => entries.length);
  const room = maxLength - head.length - foot.length - LAST_WORDS;
  let body = fitted([], room, { most: 0, sourceUrl });
  for (const most of DETAILS) {
    body = fitted(sections, room, { most, sourceUrl });
    if (body.isEnough) break;
  }
  const leftOut =
    body.leftOut.length &&
    `**Left out to fit ${maxLength.toLocaleString('en')} characters:** ${body.leftOut.join(', ')}. \`kustard diff\` shows all of it as text or JSON.`;
  return `${[head, ...body.parts, foot, leftOut].filter(Boolean).join('\n\n')}\n`;
}

function alerts(report: DiffReport): string[] {
  const { newlyBroken, pruned, stillBroken } = totals(report);
  const harm = [
    report.against.kind === 'revision' && newlyBroken && `This change breaks ${count(newlyBroken, 'app')}.`,
    pruned && `${count(pruned, 'object')} would be pruned.`,
  ].filter(Boolean);
  // Without `--affected`, these are not known to be near the change.
  const unknown = report.unaffected !== undefined && stillBroken + report.apps.filter(({ skipped }) => skipped).length;
  return [
    harm.length && `> [!CAUTION]\n> ${harm.join(' ')}`,
    unknown &&
      `> [!WARNING]\n> This change may reach ${count(unknown, 'app')} that cannot be rendered here. The reasons are at the end.`,
  ].flatMap((alert) => alert || []);
}

/** A list of about `room` characters at most. */
function notes(report: DiffReport, room: number): string {
  const ofFixes = fixNotes(report).map(([fix, note]) => `- \`${fix}\`: ${note.replace(/--[^)]*/, '`$&`')}`);
  // Only a note that holds a repository's text has other characters than those of a sentence.
  const isSentence = (note: string): boolean => /^[A-Za-z\d ,;'-]+$/.test(note);
  const all = [
    ...ofFixes,
    ...reportNotes(report).map((note) => `- Note: ${isSentence(note) ? note : code(note, LONGEST_LINE)}.`),
  ];
  let length = 0;
  const shown = all.filter((note) => {
    length += note.length + 1;
    return length <= room;
  });
  return [...shown, ...(shown.length < all.length ? [`- ${all.length - shown.length} more, left out`] : [])].join('\n');
}

/** The entries that fit, in their order. Those of a folded section are not worth cutting the others short for. */
function fitted(
  sections: readonly Section[],
  room: number,
  detail: Detail,
): { parts: string[]; leftOut: string[]; isEnough: boolean } {
  const result = { parts: [] as string[], leftOut: [] as string[], isEnough: true };
  let left = room;
  for (const { title, isFolded, entries } of sections) {
    const wrapped = (texts: readonly string[]): string => {
      const body = texts.join('\n\n');
      return `### ${title}\n\n${isFolded ? folded(count(entries.length, 'cause'), body) : body}`;
    };
    const frame = wrapped([]).length + 2;
    const texts: string[] = [];
    for (const [index, entry] of entries.entries()) {
      const text = showEntry(entry, entries[index - 1], detail);
      const cost = text.length + 2 + (texts.length ? 0 : frame);
      if (cost > left) break;
      texts.push(text);
      left -= cost;
    }
    if (texts.length) result.parts.push(wrapped(texts));
    if (texts.length === entries.length) continue;
    result.leftOut.push(`${entries.length - texts.length} of ${entries.length} entries under "${title}"`);
    result.isEnough &&= isFolded === true;
  }
  return result;
}
