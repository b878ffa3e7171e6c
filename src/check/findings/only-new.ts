import { groupBy } from '../../collections/groups.js';
import type { AppFindings, Finding } from './finding.js';

const NAME_HASH = /-[245-9bcdfghkmt]{10}\b/g;

/** Lines, indexes and hashes move with any edit, so they are no part of what a finding is. */
function essenceOf({ rule, field, message }: Finding, owner: string | undefined): string {
  return [rule, owner, field.replace(/\[\d+\]/g, '[]'), message].join('\n').replace(NAME_HASH, '');
}

const byObject = (finding: Finding): string => essenceOf(finding, finding.object);
const byFile = (finding: Finding): string => essenceOf(finding, finding.place.source?.name);

type Sides = readonly [now: readonly Finding[], before: readonly Finding[]];

/** What is left of each side when each finding has been paired with one alike. */
function unpaired([now, before]: Sides, keyOf: (finding: Finding) => string): Sides {
  const waiting = groupBy(before, keyOf);
  const left = now.filter((finding) => !waiting.get(keyOf(finding))?.pop());
  return [left, [...waiting.values()].flat()];
}

/** Leaves out the findings that the same app had before: in the same object, or if that was renamed, in the same file. */
export function onlyNew(now: readonly AppFindings[], before: readonly AppFindings[]): AppFindings[] {
  const earlier = new Map(before.map(({ app, findings }) => [app, findings]));
  return now.map((one) => {
    const [findings] = unpaired(unpaired([one.findings, earlier.get(one.app) ?? []], byObject), byFile);
    return { ...one, findings };
  });
}
