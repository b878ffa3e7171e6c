import type { Application, Skipped } from '../../applications/application.js';
import { describeApplication } from '../../applications/listing.js';
import { groupBy } from '../../collections/groups.js';
import { harmless } from '../../diagnostics/harmless.js';
import { showPlace } from '../../diagnostics/place.js';
import { tell } from '../terminal/output.js';

const HEADINGS = ['NAME', 'CLUSTER', 'NAMESPACE', 'SOURCE', 'DEFINED AT'];
const MOST_NAMED = 5;

export function showTable(applications: readonly Application[]): string {
  if (applications.length === 0) return '';
  const rows = applications.map((app) => {
    const { destination, sources } = describeApplication(app);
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
  const padded = (row: readonly string[]): string => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ');
  return [HEADINGS, ...rows].map((row) => `${padded(row).trimEnd()}\n`).join('');
}

function someOf(skipped: readonly Skipped[]): string {
  const subjects = [...new Set(skipped.map(({ subject }) => subject))];
  const more = subjects.length - MOST_NAMED;
  return subjects.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** One entry for each cause, with all that it keeps out. */
export function tellSkipped(skipped: readonly Skipped[]): void {
  // In a whole repository these are many, and would bury the rest.
  const unlikely = skipped.filter(({ isUnlikely }) => isUnlikely);
  const areMany = unlikely.length > MOST_NAMED;
  const likely = areMany ? skipped.filter(({ isUnlikely }) => !isUnlikely) : skipped;
  const entries = Array.from(groupBy(likely, ({ error }) => error.message).values(), (alike) => {
    const [{ error, broken }] = alike as [Skipped];
    const head = [showPlace(error.place), broken ? 'broken' : 'skipped', someOf(alike), error.reason];
    return [head.filter(Boolean).join(': '), error.hint].filter(Boolean).join('\n');
  });
  if (areMany) {
    const reason = 'these kustomizations do not build here, and show no sign of Applications';
    entries.unshift(`skipped: ${someOf(unlikely)}: ${reason}\nkustard apps --format json gives each reason.`);
  }
  tell(harmless(entries.map((entry) => `${entry.replaceAll('\n', '\n  ')}\n`).join('')));
}
