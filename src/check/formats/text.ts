import { harmless } from '../../diagnostics/harmless.js';
import { describeFinding } from '../findings/finding.js';
import type { CheckReport, MergedFinding } from '../findings/report.js';

const MOST_NAMED = 3;
const MOST_NOT_CHECKED = 10;

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return `${names.slice(0, MOST_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** The sentences that follow a finding's first line. */
export function detailsOf({ hint, otherObjects, apps }: MergedFinding, report: CheckReport): string[] {
  const reach = [
    report.apps > 1 && `Built in ${some(apps)}.`,
    otherObjects.length > 0 && `Also in ${some(otherObjects)}.`,
  ];
  return [hint ?? '', reach.filter(Boolean).join(' ')].filter(Boolean);
}

/** A name from a repository must not start a line of its own. */
export function oneLine(text: string): string {
  return harmless(text).replaceAll('\n', ' ');
}

export function summaryOf({ objects, errors, warnings, kubeVersion, notChecked }: CheckReport): string {
  const total = notChecked.reduce((sum, { count }) => sum + count, 0);
  const outcome = `${counted(errors, 'error')}, ${counted(warnings, 'warning')}${total > 0 ? `, ${total} not checked` : ''}`;
  return `Checked ${counted(objects, 'object')} for Kubernetes ${kubeVersion}: ${outcome}.`;
}

function notCheckedLines({ notChecked }: CheckReport): string[] {
  const lines = notChecked.map(
    ({ what, reason, count }) => `  ${oneLine(`${what}${count > 1 ? ` (${count})` : ''}: ${reason}`)}`,
  );
  const more = lines.splice(MOST_NOT_CHECKED).length;
  if (more > 0) lines.push(`  and ${more} more, which --format json lists`);
  return lines.length > 0 ? ['Not checked:', ...lines] : [];
}

export function linesOf(finding: MergedFinding, report: CheckReport, hasColor = false): string[] {
  const { file, line, severity, rule, apps } = finding;
  const label = hasColor ? `\x1b[${severity === 'error' ? 31 : 33}m${severity}\x1b[0m` : severity;
  const where = oneLine(file ? `${file}:${line}` : (apps[0] ?? ''));
  return [
    `${where}: ${label}: ${oneLine(describeFinding(finding))} [${rule}]`,
    ...detailsOf(finding, report).map((text) => `  ${oneLine(text)}`),
  ];
}

export function asText(report: CheckReport, hasColor: boolean): string {
  const findings = report.findings.flatMap((finding) => linesOf(finding, report, hasColor));
  const parts = [findings, notCheckedLines(report), [summaryOf(report)]].filter((lines) => lines.length > 0);
  return `${parts.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
