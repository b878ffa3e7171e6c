/** The words and counts that all formats share. */
import { groupBy } from '../../collections/groups.js';
import { REPAIRS } from '../../settings/repairs.js';
import { count } from '../fields/lines.js';
import {
  type AppDiff,
  type Baseline,
  type BuildChange,
  buildChangeOf,
  type DiffReport,
  type Fix,
  statusOf,
} from '../model.js';

const FIX_NOTES: Readonly<Record<string, string>> = {
  'name-tracking': 'a replacement writes the name that the object really gets (off: --name-tracking off)',
  'env-files': 'quotes around an env value are not part of it (off: --env-files literal)',
  'crd-aware': 'lists merge and references follow in custom resources (off: --crd-aware=false)',
  substitute: 'variables are filled in (off: --substitute=false)',
  compat: 'a bare date, or a string that a replacement copies, stays text (off: --compat)',
  ...Object.fromEntries(
    Object.entries(REPAIRS).map(([name, { fault, effect }]) => [name, `${fault} Repaired: ${effect}`]),
  ),
};

export type Totals = ReturnType<typeof totals>;

export function totals({ apps, against }: DiffReport) {
  const counts = {
    equal: 0,
    different: 0,
    failed: 0,
    changed: 0,
    added: 0,
    removed: 0,
    kept: 0,
    skipped: 0,
    pruned: 0,
    warnings: 0,
    ignored: 0,
    newlyBroken: 0,
    stillBroken: 0,
    mended: 0,
  };
  const names = { 'newly-broken': 'newlyBroken', 'still-broken': 'stillBroken', mended: 'mended' } as const;
  for (const app of apps) {
    counts[statusOf(app, against)]++;
    const build = buildChangeOf(app);
    if (build) counts[names[build]]++;
    counts.kept += app.kept.length;
    counts.warnings += app.warnings.length;
    counts.ignored += app.ignored;
    for (const { change, pruned } of app.objects) {
      counts[change]++;
      counts.pruned += Number(pruned);
    }
  }
  return counts;
}

export function buildChangeWords(change: BuildChange, { kind, name }: Baseline): string {
  if (kind === 'revision') return change.replace('-', ' ');
  if (change === 'still-broken') return 'fails either way';
  return change === 'mended' ? `${name} cannot build it` : `only ${name} builds it`;
}

/** One sentence. `against` is the other side's name, as the format writes it. */
export function summary(report: DiffReport, against = report.against.name): string {
  const counts = totals(report);
  const isRevision = report.against.kind === 'revision';
  const oneSided = counts.mended + (report.against.kind === 'kustomize' ? counts.newlyBroken : 0);
  const changes = [
    counts.changed && `${count(counts.changed, 'object')} changed`,
    counts.added && `${count(counts.added, 'object')} added`,
    counts.removed && `${count(counts.removed, 'object')} removed`,
    counts.kept && `${count(counts.kept, 'place')} where kustomize does otherwise`,
    counts.warnings && count(counts.warnings, 'new warning'),
    oneSided && `${oneSided} ${isRevision ? 'mended' : 'built by one side only'}`,
  ]
    .filter(Boolean)
    .join(', ');
  const definitions = report.apps.filter(({ isDefinition }) => isDefinition).length;
  const total = report.apps.length - definitions + (report.unaffected ?? 0);
  if (total === 1 && !definitions && !counts.failed && !counts.skipped && (changes || !counts.different)) {
    return changes ? `Against ${against}: ${changes}.` : `No differences against ${against}.`;
  }
  const broken = isRevision
    ? [
        counts.newlyBroken && `${counts.newlyBroken} newly broken`,
        counts.stillBroken && `${counts.stillBroken} still broken`,
      ]
        .filter(Boolean)
        .join(', ')
    : '';
  const parts = [
    report.unaffected && `${report.unaffected} not affected`,
    (counts.equal || report.unaffected === undefined) && `${counts.equal} equal`,
    `${counts.different} different${changes && ` (${changes})`}`,
    counts.failed && `${counts.failed} failed${broken && ` (${broken})`}`,
    counts.skipped && `${counts.skipped} skipped`,
  ];
  const more = definitions ? ` and ${count(definitions, 'unexpanded definition')}` : '';
  return `${count(total, report.noun)}${more} against ${against}: ${parts.filter(Boolean).join(', ')}.`;
}

export function fixNotes({ apps }: DiffReport): [Fix, string][] {
  const seen = new Set(apps.flatMap(({ objects }) => objects.flatMap(({ fixes }) => fixes)));
  return (Object.entries(FIX_NOTES) as [Fix, string][]).filter(([fix]) => seen.has(fix));
}

/** What a reader must know to trust the report, each said once. */
export function reportNotes(report: DiffReport): string[] {
  const { apps, against, unseen } = report;
  const { ignored } = totals(report);
  return [
    ...new Set(apps.flatMap(({ notes }) => notes)),
    ignored && `ignoreDifferences hides ${count(ignored, 'change')}`,
    unseen &&
      `${count(unseen, 'other app')} cannot be rendered here, but the change seems not to reach ${unseen > 1 ? 'them' : 'it'}; kustard apps says why`,
    against.kind === 'compat' && 'kustomize itself was not run; --kustomize PROGRAM compares with your own',
  ].flatMap((note) => note || []);
}

const MOST_RANDOM = 8;

/** For each chart that renders at random: a sentence, and the fields. */
export function randomNotes({ random }: AppDiff): [sentence: string, fields: string[]][] {
  return [...groupBy(random, ({ renderer }) => renderer)].map(([renderer, values]) => {
    const fields = values.map(({ object, path }) => `${object} ${path}`.trim());
    const more = fields.length - MOST_RANDOM;
    return [
      `${renderer} renders at random, so these cannot be compared`,
      more > 1 ? [...fields.slice(0, MOST_RANDOM), `and ${more} more`] : fields,
    ];
  });
}
