import type { Application, Skipped } from '../../applications/application.js';
import { describe } from '../../applications/listing.js';
import { groupBy } from '../../collections/groups.js';
import { harmless } from '../../diagnostics/harmless.js';
import { showPlace } from '../../diagnostics/place.js';
import { tell } from '../terminal/output.js';

const HEADINGS = ['NAME', 'CLUSTER', 'NAMESPACE', 'SOURCE', 'DEFINED AT'];
const MOST_NAMED = 5;

export function showTable(applications: readonly Application[]): string {
  if (applications.length === 0) return '';
  const rows = applications.map((app) => {
    const { destination, sources } = describe(app);
    const from = sources.flatMap(({ chart, path, targetRevision }) =>
      chart ? `${chart}@${targetRevision}` : path || [],
    );
    const cells = [
      app.id,
      destination.name || destination.server.replace(/^https:\/\/kubernetes\.default\.svc$/, 'in-cluster'),
      destination.namespace,
      from.join(','),
      showPlace(app.place),
    ];
    return cells.map((cell) => harmless(cell).replace(/\s/g, ' ') || '-');
  });
  const widths = HEADINGS.map((heading, at) =>
    rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), heading.length),
  );
  return [HEADINGS, ...rows]
    .map(
      (row) =>
        `${row
          .map((cell, at) => cell.padEnd(widths[at] ?? 0))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}

/** One entry for each cause, with all that it keeps out. */
export function tellSkipped(skipped: readonly Skipped[]): void {
  const entries = [...groupBy(skipped, ({ error }) => error.message).values()].map((alike) => {
    const [{ error, broken }] = alike as [Skipped];
    const subjects = [...new Set(alike.map(({ subject }) => subject))];
    const named =
      subjects.slice(0, MOST_NAMED).join(', ') +
      (subjects.length > MOST_NAMED ? ` and ${subjects.length - MOST_NAMED} more` : '');
    const where = showPlace(error.place);
    const lines = `${where && `${where}: `}${broken ? 'broken' : 'skipped'}: ${named}: ${error.reason}${error.hint ? `\n${error.hint}` : ''}`;
    return `${lines.replaceAll('\n', '\n  ')}\n`;
  });
  tell(harmless(entries.join('')));
}
