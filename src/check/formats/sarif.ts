/** SARIF 2.1.0, for code scanning. */
import { describeFinding } from '../findings/finding.js';
import type { CheckReport } from '../findings/report.js';
import { RULES, severityOf } from '../findings/rules.js';
import { detailsOf } from './text.js';

export function asSarif(report: CheckReport): string {
  const { findings } = report;
  const rules = [...new Set(findings.map(({ rule }) => rule))].map((id) => ({
    id,
    shortDescription: { text: RULES[id] },
    defaultConfiguration: { level: severityOf(id) },
  }));
  const results = findings.map((finding) => {
    const { rule, severity, apps, file = apps[0] ?? '.', line = 1 } = finding;
    const uri = file.split('/').map(encodeURIComponent).join('/');
    return {
      ruleId: rule,
      level: severity,
      message: { text: [describeFinding(finding), ...detailsOf(finding, report)].join('\n') },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } }],
    };
  });
  const runs = [{ tool: { driver: { name: 'kustard', rules } }, results }];
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs }, null, 2)}\n`;
}
