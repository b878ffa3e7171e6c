import { showPlace } from '../diagnostics/place.js';
import { fromValue, writeJson } from '../yaml/json.js';
import { type ListNode, listNode, type MapNode, type Node } from '../yaml/tree.js';
import type { Comparison, Fix, ObjectDiff } from './compare.js';
import { changeLines, count, type Line, showLines } from './lines.js';
import { showObject } from './objects.js';

export interface AppDiff extends Comparison {
  /** The kustomization's folder, as people see it. */
  readonly path: string;
  /** Why it could not be compared. */
  readonly error?: string;
}

export interface DiffReport {
  /** The git revision that the working tree was compared with. Without one it was compared with kustomize. */
  readonly from: string | undefined;
  readonly apps: readonly AppDiff[];
}

export type DiffFormat = 'text' | 'json' | 'markdown';
type Status = 'equal' | 'different' | 'failed';

const LINE_WIDTH = 118;

const FIX_NOTES: Readonly<Record<Fix, string>> = {
  'name-tracking': 'a replacement writes the name that the object really gets (off: --name-tracking off)',
  'env-files': 'quotes around an env value are not part of it (off: --env-files literal)',
  'crd-aware': 'lists merge and references follow in custom resources (off: --crd-aware=false)',
  substitute: 'variables are filled in (off: --substitute=false)',
  compat: 'a bare date, or a string that a replacement copies, stays text (off: --compat)',
};

export function statusOf({ error, objects, kept }: AppDiff): Status {
  if (error !== undefined) return 'failed';
  return objects.length || kept.length ? 'different' : 'equal';
}

export function showDiff(report: DiffReport, format: DiffFormat, color: boolean): string {
  if (format === 'json') return `${writeJson(asJson(report), { indent: '  ' })}\n`;
  const apps = report.apps.filter((app) => statusOf(app) !== 'equal');
  if (format === 'markdown') return asMarkdown(report, apps);
  const sections = apps.flatMap((app): Line[] => [[[app.path, 'heading']], ...appLines(app), []]);
  const notes = fixNotes(report).map(
    ([fix, note]): Line => [
      [`  ${fix}`, 'alert'],
      [`: ${note}`, 'plain'],
    ],
  );
  return showLines([...sections, [[summary(report), 'heading']], ...notes], color);
}

function appLines({ error, objects, kept }: AppDiff): Line[] {
  if (error !== undefined) return error.split('\n').map((line) => [[`! ${line}`, 'alert']]);
  const ofKept = kept.map(
    ({ place, message }): Line => [
      ['! kept', 'alert'],
      [` ${showPlace(place)}: ${message}`, 'plain'],
    ],
  );
  return [...objects.flatMap(objectLines), ...ofKept];
}

function objectLines(diff: ObjectDiff): Line[] {
  const why = (fixes: readonly Fix[]): string => (fixes.length ? `  (${fixes.join(', ')})` : '');
  const { change, object } = diff;
  if (change !== 'changed') {
    const added = change === 'added';
    return [
      [
        [`${added ? '+' : '-'} ${showObject(diff)}`, change],
        [`  ${change}`, 'note'],
        [why(diff.fixes), 'alert'],
      ],
      ...changeLines(added ? undefined : object, added ? object : undefined, '     '),
    ];
  }
  const fields = diff.fields.flatMap(({ path, before, after, reordered, place, fixes }): Line[] => {
    const label = `    ${path}${reordered ? ', order' : ''}`;
    const heading: Line = [
      [label, 'plain'],
      [why(fixes), 'alert'],
    ];
    const fits = label.length + why(fixes).length + place.length < LINE_WIDTH;
    const headings: Line[] =
      fits || !place ? [[...heading, [place && `  ${place}`, 'note']]] : [heading, [[`    ${place}`, 'note']]];
    return [...headings, ...changeLines(before, after, '     ')];
  });
  return [[[`~ ${showObject(diff)}`, 'heading']], ...fields];
}

function totals({ apps }: DiffReport): Record<Status | ObjectDiff['change'] | 'kept', number> {
  const counts = { equal: 0, different: 0, failed: 0, changed: 0, added: 0, removed: 0, kept: 0 };
  for (const app of apps) {
    counts[statusOf(app)]++;
    counts.kept += app.kept.length;
    for (const { change } of app.objects) counts[change]++;
  }
  return counts;
}

function summary(report: DiffReport): string {
  const counts = totals(report);
  const against = report.from === undefined ? 'kustomize' : report.from;
  const parts = (['changed', 'added', 'removed'] as const)
    .filter((change) => counts[change])
    .map((change) => `${count(counts[change], 'object')} ${change}`);
  if (counts.kept) parts.push(`data kept in ${count(counts.kept, 'place')} where kustomize drops it`);
  if (report.apps.length === 1 && !counts.failed) {
    return parts.length ? `Against ${against}: ${parts.join(', ')}.` : `No differences against ${against}.`;
  }
  const details = parts.length ? ` (${parts.join(', ')})` : '';
  const failed = counts.failed ? `, ${counts.failed} failed` : '';
  const total = count(report.apps.length, 'kustomization');
  return `${total} against ${against}: ${counts.equal} equal, ${counts.different} different${details}${failed}.`;
}

function fixNotes({ apps }: DiffReport): [Fix, string][] {
  const seen = new Set(apps.flatMap(({ objects }) => objects.flatMap(({ fixes }) => fixes)));
  return (Object.entries(FIX_NOTES) as [Fix, string][]).filter(([fix]) => seen.has(fix));
}

/** Backticks that no run of them in the text can close. */
function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

function codeSpan(text: string): string {
  const line = showLines([[[text, 'plain']]], false).trimEnd();
  const [fence, pad] = [fenceFor(line, 1), line.includes('`') ? ' ' : ''];
  return fence + pad + line + pad + fence;
}

function asMarkdown(report: DiffReport, apps: readonly AppDiff[]): string {
  const sections = apps.map((app) => {
    const body = showLines(appLines(app), false);
    const fence = fenceFor(body, 3);
    return `### ${codeSpan(app.path)}\n\n${fence}diff\n${body}${fence}\n`;
  });
  const notes = fixNotes(report).map(([fix, note]) => `- \`${fix}\`: ${note.replace(/--[^)]*/, '`$&`')}\n`);
  const heading = `**${summary({ ...report, from: report.from && codeSpan(report.from) })}**\n`;
  return [heading, notes.join(''), ...sections].filter(Boolean).join('\n');
}

/** Built as a tree, so that large integers stay exact. */
function asJson(report: DiffReport): Node {
  const record = (plain: object, nodes: Record<string, Node | undefined>): MapNode =>
    Object.entries(nodes).reduce((map, [key, node]) => (node ? map.set(key, node) : map), fromValue(plain) as MapNode);
  const objects = (app: AppDiff): ListNode =>
    listNode(
      app.objects.map(({ apiVersion, kind, namespace, name, change, fixes, fields, object }) => {
        const changes = fields.map(({ before, after, reordered, ...field }) =>
          record({ ...field, reordered: reordered || undefined }, { before, after }),
        );
        const identity = { apiVersion, kind, namespace: namespace || undefined, name };
        return record({ ...identity, change, fixes }, { fields: listNode(changes), object });
      }),
    );
  const apps = report.apps.map((app) => {
    const kept = app.kept.map(({ place, message }) => ({ place: showPlace(place), message }));
    return record({ path: app.path, status: statusOf(app), error: app.error, kept }, { objects: objects(app) });
  });
  return record({ from: report.from, summary: totals(report) }, { kustomizations: listNode(apps) });
}
