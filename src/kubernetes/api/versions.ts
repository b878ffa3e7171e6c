/** Which Kubernetes version serves which API. Versions are the minor numbers of Kubernetes 1. */
import { KustardError } from '../../diagnostics/error.js';
import { apiKind, apiTable, type Lifetime } from './table.js';

/** Takes `1.31`, and what clusters report, such as `v1.31.4-eks-2d5f260` or `1.31+`. No text means the newest known. */
export function parseKubeVersion(text: string | undefined): number {
  if (!text) return apiTable().newest;
  const minor = /^v?1\.(\d{1,3})(?:$|[-.+])/.exec(text)?.[1];
  if (!minor) throw new KustardError(`the Kubernetes version must look like 1.31, not ${JSON.stringify(text)}`);
  return Number(minor);
}

export function livesIn({ since = 0, until = Infinity }: Lifetime, minor: number): boolean {
  return minor >= since && minor <= until;
}

export interface Retirement {
  readonly deprecated: number;
  readonly removed?: number | undefined;
}

const WORKLOADS = 'Deployment DaemonSet ReplicaSet StatefulSet ControllerRevision';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';
const ROLES = 'Role ClusterRole RoleBinding ClusterRoleBinding';

/** What the schemas cannot tell: APIs that went before the oldest of them, and those that are to go. */
const RETIRED: readonly (readonly [apiVersion: string, kinds: string, deprecated: number, removed?: number])[] = [
  ['v1', 'Endpoints', 33],
  ['extensions/v1beta1', 'Deployment DaemonSet ReplicaSet NetworkPolicy PodSecurityPolicy', 9, 16],
  ['extensions/v1beta1', 'Ingress', 14, 22],
  ['apps/v1beta1', WORKLOADS, 9, 16],
  ['apps/v1beta2', WORKLOADS, 9, 16],
  ['admissionregistration.k8s.io/v1beta1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration', 16, 22],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 16, 22],
  ['apiregistration.k8s.io/v1beta1', 'APIService', 19, 22],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', 19, 22],
  ['coordination.k8s.io/v1beta1', 'Lease', 19, 22],
  ['networking.k8s.io/v1beta1', 'Ingress IngressClass', 19, 22],
  ['rbac.authorization.k8s.io/v1alpha1', ROLES, 17, 22],
  ['rbac.authorization.k8s.io/v1beta1', ROLES, 17, 22],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', 14, 22],
  ['storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', 19, 22],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', 22, 25],
  ['batch/v1beta1', 'CronJob', 21, 25],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', 21, 25],
  ['events.k8s.io/v1beta1', 'Event', 22, 25],
  ['node.k8s.io/v1beta1', 'RuntimeClass', 22, 25],
  ['policy/v1beta1', 'PodDisruptionBudget PodSecurityPolicy', 21, 25],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 23, 26],
  ['flowcontrol.apiserver.k8s.io/v1beta1', FLOW_CONTROL, 23, 26],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 24, 27],
  ['flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL, 26, 29],
];

/** When an API was deprecated and removed, if it was. One that is not stable is deprecated by the stable one. */
export function retirementOf(apiVersion: string, kind: string): Retirement | undefined {
  const row = RETIRED.find(([version, kinds]) => version === apiVersion && kinds.split(' ').includes(kind));
  if (row) return { deprecated: row[2], removed: row[3] };
  const known = /alpha|beta/.test(apiVersion) && apiKind(apiVersion, kind);
  if (!known) return undefined;
  const stable = apiKind(apiVersion.replace(/\/.*/, '/v1'), kind);
  const deprecated = stable ? (stable.since ?? apiTable().oldest) : known.until;
  return deprecated === undefined ? undefined : { deprecated, removed: known.until && known.until + 1 };
}

/** The apiVersion and kind of all that a version of Kubernetes serves, the stable and the newest first. */
export function servedKinds(minor: number): [apiVersion: string, kind: string][] {
  const served = Object.entries(apiTable().kinds).filter(([, kind]) => livesIn(kind, minor));
  const isUnstable = (key: string): number => Number(/alpha|beta/.test(key));
  const keys = served.map(([key]) => key).reverse();
  return keys.sort((a, b) => isUnstable(a) - isUnstable(b)).map((key) => key.split(' ') as [string, string]);
}
