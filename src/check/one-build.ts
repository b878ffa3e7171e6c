import type { BuiltObject } from '../engine/interfaces/request.js';
import { parseKubeVersion } from '../kubernetes/api/versions.js';
import { fromValue } from '../yaml/json.js';
import { checkBuilds } from './check.js';
import { type CheckReport, reportOf } from './findings/report.js';

export interface ClusterOptions {
  /** Such as `1.31`. The default is the newest that kustard knows. */
  readonly kubeVersion?: string | undefined;
  /** CustomResourceDefinitions that the build does not hold, as plain objects. */
  readonly crds?: readonly object[] | undefined;
}

/** The report on one build, as `kustard check --format json` prints it. */
export function checkReport(app: string, objects: readonly BuiltObject[], cluster: ClusterOptions): CheckReport {
  const minor = parseKubeVersion(cluster.kubeVersion);
  const crds = cluster.crds?.map((crd) => fromValue(crd));
  return reportOf(checkBuilds([{ app, objects }], { minor, crds }), minor);
}
