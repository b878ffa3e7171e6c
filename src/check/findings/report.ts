import { compareText } from '../../collections/compare-text.js';
import { groupBy } from '../../collections/groups.js';
import { showPlace } from '../../diagnostics/place.js';
import { type AppFindings, type Finding, type NotChecked, plainFinding, type ReportedFinding } from './finding.js';
import type { RuleName } from './rules.js';

export interface MergedFinding extends ReportedFinding {
  /** The other objects that have this fault from the same line. */
  readonly otherObjects: readonly string[];
  readonly apps: readonly string[];
}

export interface CheckReport {
  readonly kubeVersion: string;
  /** How many kustomizations or Applications were looked at. */
  readonly apps: number;
  readonly objects: number;
  readonly errors: number;
  readonly warnings: number;
  readonly findings: readonly MergedFinding[];
  readonly notChecked: readonly (NotChecked & { readonly count: number })[];
}

/** Their messages hold names, which differ from overlay to overlay. */
const NAME_OBJECTS: readonly RuleName[] = ['name', 'missing-key', 'missing-port'];

/** One written value is one fault, whatever overlays have since added to it. Missing fields share their map's place. */
function causeOf({ rule, place, message, field, object }: Finding): string {
  const where = place.source ? `${showPlace(place)} ${place.offset}` : `${object} ${field}`;
  return [where, rule, NAME_OBJECTS.includes(rule) || message, rule === 'required' && lastStep(field)].join('\n');
}

function lastStep(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}

/** Tells each fault once, however many objects and apps have it, in the order of the files. */
export function reportOf(apps: readonly AppFindings[], minor: number): CheckReport {
  const all = apps.flatMap(({ app, findings }) => findings.map((finding) => ({ app, finding })));
  const findings = Array.from(groupBy(all, ({ finding }) => causeOf(finding)).values(), (same) => ({
    ...plainFinding(same[0]?.finding as Finding),
    otherObjects: [...new Set(same.map(({ finding }) => finding.object))].slice(1),
    apps: [...new Set(same.map(({ app }) => app))],
  })).sort((a, b) => compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0));
  const skipped = groupBy(
    apps.flatMap(({ notChecked }) => notChecked),
    ({ what, reason }) => `${what}\n${reason}`,
  );
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return {
    kubeVersion: `1.${minor}`,
    apps: apps.length,
    objects: apps.reduce((sum, { objects }) => sum + objects, 0),
    errors,
    warnings: findings.length - errors,
    findings,
    notChecked: [...skipped]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, same]) => ({ ...(same[0] as NotChecked), count: same.length })),
  };
}
