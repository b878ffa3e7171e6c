import { KustardError } from '../../../diagnostics/error.js';
import { count } from '../../fields/lines.js';
import type { DiffReport } from '../../model.js';
import { fixNotes, reportNotes, summary, totals } from '../summary.js';
import { code, folded } from './escape.js';
import { type Detail, type Section, sectionsOf } from './sections.js';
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
  const opening = [
    `**${summary(report, code(report.against.name))}**`,
    summaryTable(report, maxLength / 8),
    alert(report),
  ];
  const head = opening.filter(Boolean).join('\n\n');
  const sections = [{ title: '', entries: notes(report).map((note) => () => note) }, ...sectionsOf(report)];
  const room = maxLength - head.length - LAST_WORDS;
  let body = fitted([], room, { most: 0, sourceUrl });
  for (const most of DETAILS) {
    body = fitted(sections, room, { most, sourceUrl });
    if (body.isEnough) break;
  }
  const last = body.leftOut.length
    ? [
        `**Left out to fit ${maxLength.toLocaleString('en')} characters:** ${body.leftOut.join(', ')}. \`kustard diff\` shows all of it as text or JSON.`,
      ]
    : [];
  return `${[head, ...body.parts, ...last].join('\n\n')}\n`;
}

function alert(report: DiffReport): string {
  const { newlyBroken, pruned } = totals(report);
  const sentences = [
    report.against.kind === 'revision' && newlyBroken && `This change breaks ${count(newlyBroken, 'app')}.`,
    pruned && `${count(pruned, 'object')} would be pruned.`,
  ].filter(Boolean);
  return sentences.length ? `> [!CAUTION]\n> ${sentences.join(' ')}` : '';
}

function notes(report: DiffReport): string[] {
  const ofFixes = fixNotes(report).map(([fix, note]) => `- \`${fix}\`: ${note.replace(/--[^)]*/, '`$&`')}`);
  // Only a note that holds a repository's text has other characters than those of a sentence.
  const isSentence = (note: string): boolean => /^[A-Za-z\d ,;'-]+$/.test(note);
  return [...ofFixes, ...reportNotes(report).map((note) => `- Note: ${isSentence(note) ? note : code(note, 400)}.`)];
}

/** The entries that fit, in their order. Those of a folded section are not worth cutting the others short for. */
function fitted(
  sections: readonly Section[],
  room: number,
  detail: Detail,
): { parts: string[]; leftOut: string[]; isEnough: boolean } {
  const result = { parts: [] as string[], leftOut: [] as string[], isEnough: true };
  let left = room;
  for (const { title, isFolded, entries } of sections.filter((section) => section.entries.length)) {
    const wrapped = (texts: readonly string[]): string => {
      if (!title) return texts.join('\n');
      const body = texts.join('\n\n');
      return `### ${title}\n\n${isFolded ? folded(count(entries.length, 'cause'), body) : body}`;
    };
    const frame = wrapped([]).length + 2;
    const texts: string[] = [];
    for (const entry of entries) {
      const text = entry(detail);
      const cost = text.length + 2 + (texts.length ? 0 : frame);
      if (cost > left) break;
      texts.push(text);
      left -= cost;
    }
    if (texts.length) result.parts.push(wrapped(texts));
    if (texts.length === entries.length) continue;
    result.leftOut.push(`${entries.length - texts.length} of ${entries.length} under "${title || 'Notes'}"`);
    result.isEnough &&= isFolded === true;
  }
  return result;
}
