/** Workflow commands, which GitHub Actions shows at the lines of a pull request. */
import { describeFinding } from '../findings/finding.js';
import type { CheckReport } from '../findings/report.js';
import { detailsOf, oneLine, summaryOf } from './text.js';

const asMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const asProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

export function asGithub(report: CheckReport): string {
  const commands = report.findings.map((finding) => {
    const { severity, file, line, rule } = finding;
    const where = file ? `file=${asProperty(file)},line=${line},` : '';
    const message = [describeFinding(finding), ...detailsOf(finding, report)].map(oneLine).join('\n');
    return `::${severity} ${where}title=kustard ${rule}::${asMessage(message)}`;
  });
  return `${[...commands, summaryOf(report)].join('\n')}\n`;
}
