import { groupBy } from '../../../collections/groups.js';
import { sharedFolders } from '../../fields/folders.js';
import { count } from '../../fields/lines.js';
import { type AppDiff, type Baseline, buildChangeOf, type DiffReport, statusOf } from '../../model.js';
import { buildChangeWords } from '../summary.js';
import { code, codeList } from './escape.js';
import { distinct } from './shared.js';

const MOST_ROWS = 20;
const NAMES_IN_CELL = 2;

/** One row for the apps to which the same happens, the gravest first, in about `room` characters. */
export function summaryTable({ apps, against, noun }: DiffReport, room: number): string {
  const told = apps.filter((app) => statusOf(app, against) !== 'equal').sort((a, b) => gravity(b) - gravity(a));
  if (!told.length) return '';
  const groups = [
    ...groupBy(told, (app) =>
      JSON.stringify([result(app, against), distinct(app.objects.map(({ kind }) => kind))]),
    ).values(),
  ];
  const rows = [
    `| ${noun === 'Application' ? 'Applications' : 'Kustomizations'} | Result | Objects |`,
    '| --- | --- | --- |',
  ];
  let [length, shown] = [0, 0];
  for (const group of groups.slice(0, MOST_ROWS)) {
    const objects = distinct(group.flatMap((app) => app.objects.map(({ kind, name }) => `${kind}/${name}`)));
    const names = appsCell(group.map(({ name }) => name));
    const row = `| ${names} | ${result(group[0] as AppDiff, against)} | ${codeList(objects, NAMES_IN_CELL)} |`;
    length += row.length;
    if (length > room) break;
    rows.push(row);
    shown += group.length;
  }
  if (shown < told.length) rows.push(`| ${told.length - shown} more | | |`);
  return rows.join('\n');
}

/** Many folders are told better by the folder that holds them all than by the first two. */
function appsCell(names: readonly string[]): string {
  const folder = names.length > NAMES_IN_CELL && sharedFolders(names).join('/');
  return folder ? `${names.length} in ${code(`${folder}/`)}` : codeList(names, NAMES_IN_CELL);
}

function gravity(app: AppDiff): number {
  const build = buildChangeOf(app);
  if (build === 'still-broken' || (app.skipped !== undefined && !app.objects.length)) return 0;
  if (app.error !== undefined) return 4;
  return app.objects.some(({ pruned }) => pruned) ? 3 : app.warnings.length ? 2 : 1;
}

function result(app: AppDiff, against: Baseline): string {
  const build = buildChangeOf(app);
  const words = build && buildChangeWords(build, { ...against, name: code(against.name) });
  const number = (change: string, pruned = false): number =>
    app.objects.filter((object) => object.change === change && object.pruned === pruned).length;
  const parts = [
    app.uncompared && '**not compared**',
    build === 'newly-broken' ? `**${words}**` : words,
    app.change && (app.change === 'added' ? 'new app' : '**app removed**'),
    number('removed', true) && `**${number('removed', true)} pruned**`,
    ...['changed', 'added', 'removed'].map((change) => number(change) && `${number(change)} ${change}`),
    app.warnings.length && count(app.warnings.length, 'new warning'),
    app.kept.length && `${app.kept.length} kept`,
    app.skipped !== undefined && 'not rendered',
  ];
  return parts.filter(Boolean).join(', ');
}
