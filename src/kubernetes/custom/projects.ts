import type { GroupKind } from '../fields/reference-row.js';
import { ARGO_ROLLOUTS } from './argo-rollouts.js';
import { CERT_MANAGER } from './cert-manager.js';
import { CLOUDNATIVE_PG } from './cloudnative-pg.js';
import { EXTERNAL_SECRETS } from './external-secrets.js';
import { FLAGGER } from './flagger.js';
import { FLUX } from './flux.js';
import { GATEWAY_API } from './gateway-api.js';
import { GKE } from './gke.js';
import { ISTIO } from './istio.js';
import { KEDA } from './keda.js';
import { KNATIVE } from './knative.js';
import { OPENSHIFT } from './openshift.js';
import type { Project } from './project.js';
import { PROMETHEUS_OPERATOR } from './prometheus.js';
import { TRAEFIK } from './traefik.js';
import { VERTICAL_AUTOSCALER } from './vertical-autoscaler.js';

export const PROJECTS: readonly Project[] = [
  ARGO_ROLLOUTS,
  CERT_MANAGER,
  CLOUDNATIVE_PG,
  EXTERNAL_SECRETS,
  FLAGGER,
  FLUX,
  GATEWAY_API,
  GKE,
  ISTIO,
  KEDA,
  KNATIVE,
  OPENSHIFT,
  PROMETHEUS_OPERATOR,
  TRAEFIK,
  VERTICAL_AUTOSCALER,
];

export function projectOf(group: string): Project | undefined {
  return PROJECTS.find(({ groups }) => groups.includes(group));
}

export function isKnownClusterWide({ group, kind }: GroupKind): boolean {
  return projectOf(group)?.clusterWide?.includes(kind) ?? false;
}
