import { KustardError } from '../diagnostics/error.js';
import type { BuiltObject } from '../engine/interfaces/request.js';
import { IGNORE_RULES } from '../engine/kustomization/settings.js';
import { linesOf } from './formats/text.js';
import { checkReport } from './one-build.js';

const MOST_SHOWN = 20;

/** For the setting `validate`: throws if a cluster of this version would refuse any of the objects. */
export function refuseInvalid(objects: readonly BuiltObject[], kubeVersion: string | undefined): void {
  const report = checkReport('.', objects, { kubeVersion });
  const { findings, errors } = report;
  if (errors === 0) return;
  const shown = findings.filter(({ severity }) => severity === 'error').slice(0, MOST_SHOWN);
  const lines = [
    `Kubernetes ${report.kubeVersion} would refuse these objects:`,
    ...shown.flatMap((finding) => linesOf(finding, report)),
    ...(errors > MOST_SHOWN ? [`and ${errors - MOST_SHOWN} more, which kustard check lists`] : []),
  ];
  throw new KustardError(
    lines.join('\n'),
    undefined,
    `If the cluster accepts them, name the rule in the annotation ${IGNORE_RULES}.`,
  );
}
