/** The fields that kustomize 5.8.1 knows, gaps included: a field more or less would change somebody's objects. */

import { makeConfig, type NameReference, type SpecList } from './field-config.js';
import type { FieldSpec } from './field-spec.js';
import { gvk, inContainers, podSpecs, specs } from './table.js';

const ANY = '';
const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';
const TEMPLATE = '+spec/template/metadata';
const JOB_TEMPLATES = ['+spec/jobTemplate/metadata', '+spec/jobTemplate/spec/template/metadata'];

const AFFINITY_SELECTORS = ['podAffinity', 'podAntiAffinity'].flatMap((affinity) => [
  `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels`,
  `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels`,
]);

const LABELS = [
  ...specs(ANY, '+metadata/labels'),
  ...specs(
    ':v1:ReplicationController Deployment ReplicaSet DaemonSet apps:StatefulSet batch:Job',
    `${TEMPLATE}/labels`,
  ),
  ...specs('apps:StatefulSet', '+spec/volumeClaimTemplates[]/metadata/labels'),
  ...specs('batch:CronJob', ...JOB_TEMPLATES.map((path) => `${path}/labels`)),
];

const SELECTORS = [
  ...specs(':v1:Service :v1:ReplicationController', '+spec/selector'),
  ...specs('Deployment ReplicaSet DaemonSet apps:StatefulSet', '+spec/selector/matchLabels'),
  ...podSpecs(
    'apps:Deployment apps:StatefulSet',
    ...AFFINITY_SELECTORS,
    'topologySpreadConstraints/labelSelector/matchLabels',
  ),
  ...specs('batch:Job policy:PodDisruptionBudget', 'spec/selector/matchLabels'),
  ...specs('batch:CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
  ...specs(
    'networking.k8s.io:NetworkPolicy',
    ...['', 'ingress/from/', 'egress/to/'].map((at) => `spec/${at}podSelector/matchLabels`),
  ),
];

const IMAGES = ['containers[]/image', 'initContainers[]/image', 'volumes[]/image/reference'];

/** The images that kustomize misses, for the repair `image-fields`. */
export const MISSED_IMAGES = [
  ...podSpecs('CronJob PodTemplate', 'volumes/image/reference'),
  ...podSpecs('Pod', 'ephemeralContainers/image'),
];

const LISTS: Readonly<Record<SpecList, readonly FieldSpec[]>> = {
  namePrefix: specs(ANY, 'metadata/name'),
  nameSuffix: specs(ANY, 'metadata/name'),
  namespace: [
    ...specs('Namespace', '+metadata/name'),
    ...specs('apiregistration.k8s.io:APIService', '+spec/service/namespace'),
    ...specs('apiextensions.k8s.io:CustomResourceDefinition', 'spec/conversion/webhook/clientConfig/service/namespace'),
  ],
  commonLabels: [...SELECTORS, ...LABELS],
  labels: [],
  templateLabels: LABELS,
  commonAnnotations: [
    ...specs(ANY, '+metadata/annotations'),
    ...specs(
      ':v1:ReplicationController Deployment ReplicaSet DaemonSet StatefulSet batch:Job',
      `${TEMPLATE}/annotations`,
    ),
    ...specs('batch:CronJob', ...JOB_TEMPLATES.map((path) => `${path}/annotations`)),
  ],
  varReference: [
    ...podSpecs(
      'Pod Deployment ReplicaSet DaemonSet StatefulSet Job CronJob',
      ...inContainers('args', 'command', 'env/value', 'volumeMounts/mountPath'),
    ),
    ...podSpecs('Pod Deployment ReplicaSet DaemonSet Job', 'volumes/nfs/server'),
    ...specs('CronJob', 'spec/jobTemplate/spec/template/volumes/nfs/server'),
    ...specs('StatefulSet', 'spec/volumeClaimTemplates/spec/nfs/server'),
    ...specs('PersistentVolume', 'spec/nfs/server'),
    ...specs('Deployment', 'spec/template/metadata/annotations'),
    ...specs('Ingress', 'spec/rules/host', 'spec/tls/hosts', 'spec/tls/secretName'),
    ...specs('Service', 'spec/ports/port', 'spec/ports/targetPort'),
    ...specs(ANY, 'metadata/labels', 'metadata/annotations'),
  ],
  images: specs(ANY, ...['+spec', '+spec/template/spec'].flatMap((pod) => IMAGES.map((path) => `${pod}/${path}`))),
  replicas: specs('Deployment ReplicationController ReplicaSet StatefulSet', '+spec/replicas'),
};

const USE_DATA = ':v1:Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob';
const RUN_PODS = 'Pod Deployment ReplicationController DaemonSet StatefulSet Job CronJob';
const NGINX = 'metadata/annotations/nginx.ingress.kubernetes.io\\/';

export const CONFIG_MAP_USES = [
  ...inContainers('env/valueFrom/configMapKeyRef/name', 'envFrom/configMapRef/name'),
  'volumes/configMap/name',
  'volumes/projected/sources/configMap/name',
];

export const SECRET_USES = [
  ...inContainers('env/valueFrom/secretKeyRef/name', 'envFrom/secretRef/name'),
  'volumes/secret/secretName',
  'volumes/projected/sources/secret/name',
  'imagePullSecrets/name',
];

function referrers(kinds: string, ...fields: FieldSpec[][]): NameReference[] {
  return kinds.split(' ').map((kind) => ({ ...gvk(kind), referrers: fields.flat() }));
}

const REFERENCES = [
  referrers(
    'Deployment ReplicationController ReplicaSet StatefulSet',
    specs('HorizontalPodAutoscaler', 'spec/scaleTargetRef/name'),
  ),
  referrers(
    ':v1:ConfigMap',
    podSpecs(USE_DATA, ...CONFIG_MAP_USES),
    specs('Node', 'spec/configSource/configMap'),
    specs('Role ClusterRole', 'rules/resourceNames'),
    specs('Ingress', `${NGINX}fastcgi-params-configmap`),
  ),
  referrers(
    ':v1:Secret',
    podSpecs(USE_DATA, ...SECRET_USES),
    podSpecs('serving.knative.dev:v1:Service', 'containers/env/valueFrom/secretKeyRef/name'),
    specs('Ingress', 'spec/tls/secretName', `${NGINX}auth-secret`, `${NGINX}auth-tls-secret`),
    specs('Ingress', 'metadata/annotations/ingress.kubernetes.io\\/auth-secret'),
    specs('ServiceAccount', 'imagePullSecrets/name'),
    specs(
      'StorageClass',
      ...['secretName', 'adminSecretName', 'userSecretName', 'secretRef'].map((key) => `parameters/${key}`),
    ),
    specs('Role ClusterRole', 'rules/resourceNames'),
    specs('PersistentVolume', 'spec/azureFile/secretName'),
  ),
  referrers(
    ':v1:Service',
    specs('apps:StatefulSet', 'spec/serviceName'),
    specs('Ingress', 'spec/backend/serviceName', 'spec/rules/http/paths/backend/serviceName'),
    specs('Ingress', 'spec/defaultBackend/service/name', 'spec/rules/http/paths/backend/service/name'),
    specs('apiregistration.k8s.io:APIService', 'spec/service/name'),
    specs(
      `${ADMISSION}:ValidatingWebhookConfiguration ${ADMISSION}:MutatingWebhookConfiguration`,
      'webhooks/clientConfig/service',
    ),
  ),
  referrers(`${RBAC}:Role`, specs(`${RBAC}:RoleBinding`, 'roleRef/name')),
  referrers(`${RBAC}:ClusterRole`, specs(`${RBAC}:RoleBinding ${RBAC}:ClusterRoleBinding`, 'roleRef/name')),
  referrers(
    ':v1:ServiceAccount',
    specs(`${RBAC}:RoleBinding ${RBAC}:ClusterRoleBinding`, 'subjects'),
    podSpecs(RUN_PODS, 'serviceAccountName'),
  ),
  referrers(':v1:PersistentVolumeClaim', podSpecs(RUN_PODS, 'volumes/persistentVolumeClaim/claimName')),
  referrers(
    ':v1:PersistentVolume',
    specs('PersistentVolumeClaim', 'spec/volumeName'),
    specs('ClusterRole', 'rules/resourceNames'),
  ),
  referrers(
    'storage.k8s.io:v1:StorageClass',
    specs('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
    specs('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
  ),
  referrers('scheduling.k8s.io:v1:PriorityClass', podSpecs(RUN_PODS, 'priorityClassName')),
  // IngressClass is missing on purpose: kustomize's row for it has a wrong group, and never matches.
  referrers(
    `${ADMISSION}:ValidatingAdmissionPolicy`,
    specs(`${ADMISSION}:ValidatingAdmissionPolicyBinding`, 'spec/policyName'),
  ),
];

export const DEFAULT_CONFIG = makeConfig((list) => LISTS[list], REFERENCES.flat());
