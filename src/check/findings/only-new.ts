import { groupBy } from '../../collections/groups.js';
import type { AppFindings, Finding } from './finding.js';

const NAME_HASH = /-[245-9bcdfghkmt]{10}\b/g;

/** Lines, indexes and hashes move with any edit, so they are no part of what a finding is. */
function essenceOf({ rule, object, field, message }: Finding): string {
  return [rule, object, field.replace(/\[\d+\]/g, '[]'), message].join('\n').replace(NAME_HASH, '');
}

/** Leaves out the findings that the same app had before. */
export function onlyNew(now: readonly AppFindings[], before: readonly AppFindings[]): AppFindings[] {
  const earlier = new Map(before.map(({ app, findings }) => [app, groupBy(findings, essenceOf)]));
  return now.map((one) => ({
    ...one,
    findings: one.findings.filter((finding) => !earlier.get(one.app)?.get(essenceOf(finding))?.pop()),
  }));
}
