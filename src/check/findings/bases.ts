import { showPlace } from '../../diagnostics/place.js';
import type { AppFindings, Finding } from './finding.js';
import { severityOf } from './rules.js';

const spotOf = ({ rule, place }: Finding): string => `${rule} ${showPlace(place)} ${place.offset}`;

/**
 * A base is only a part of an app, and a reference in it may find its object in the overlay. So a base keeps just the
 * warnings that reach an overlay. It keeps all its errors, because somebody may deploy it as it is.
 */
export function withoutMendedWarnings(apps: readonly AppFindings[], bases: ReadonlySet<string>): AppFindings[] {
  const lasting = new Set(apps.flatMap(({ app, findings }) => (bases.has(app) ? [] : findings.map(spotOf))));
  const stays = (finding: Finding): boolean => severityOf(finding.rule) === 'error' || lasting.has(spotOf(finding));
  return apps.map((one) => (bases.has(one.app) ? { ...one, findings: one.findings.filter(stays) } : one));
}
