/** The references of Kubernetes' own kinds that kustomize lacks, or follows without a look at their kind. */
import { CONFIG_MAP_USES, SECRET_USES } from '../fields/defaults.js';
import { annotations, below, NAMESPACE_AND_NAME, type ReferenceRow } from '../fields/reference-row.js';

const VOLUMES_WITH_SECRETS = 'cephfs|cinder|flexVolume|iscsi|rbd|scaleIO|storageos';
const CSI_SECRETS = [
  'provisioner',
  'controller-publish',
  'controller-expand',
  'node-stage',
  'node-publish',
  'node-expand',
];

function inClaims(from: string | undefined, claim: string): ReferenceRow[] {
  return [
    { from, to: 'VolumeAttributesClass', at: [`${claim}/volumeAttributesClassName`] },
    { from, at: [`${claim}/dataSource|dataSourceRef`] },
  ];
}

/** In a pod spec: what kustomize follows, though not in every kind that has one. */
export const COMMON_POD_ROWS: readonly ReferenceRow[] = [
  { to: 'ConfigMap', at: CONFIG_MAP_USES },
  { to: 'Secret', at: SECRET_USES },
  { to: 'ServiceAccount', at: ['serviceAccountName'] },
  { to: 'PersistentVolumeClaim', at: ['volumes/persistentVolumeClaim/claimName'] },
  { to: 'PriorityClass', at: ['priorityClassName'] },
];

/** In a pod spec: what kustomize follows nowhere. */
export const MISSED_POD_ROWS: readonly ReferenceRow[] = [
  {
    to: 'Secret',
    at: [
      ...below(['volumes'], 'azureFile/secretName', 'csi/nodePublishSecretRef', `${VOLUMES_WITH_SECRETS}/secretRef`),
      ...below(['ephemeralContainers'], 'env/valueFrom/secretKeyRef', 'envFrom/secretRef'),
    ],
  },
  { to: 'ConfigMap', at: below(['ephemeralContainers'], 'env/valueFrom/configMapKeyRef', 'envFrom/configMapRef') },
  { to: 'ServiceAccount', at: ['serviceAccount'] },
  { to: 'RuntimeClass', at: ['runtimeClassName'] },
  { to: 'ResourceClaim', at: ['resourceClaims/resourceClaimName'] },
  { to: 'ResourceClaimTemplate', at: ['resourceClaims/resourceClaimTemplateName'] },
  { to: 'Endpoints', at: ['volumes/glusterfs/endpoints'] },
  { to: 'ClusterTrustBundle', at: ['volumes/projected/sources/clusterTrustBundle'] },
  { to: 'StorageClass', at: ['volumes/ephemeral/volumeClaimTemplate/spec/storageClassName'] },
  ...inClaims(undefined, 'volumes/ephemeral/volumeClaimTemplate/spec'),
];

export const MISSED_ROWS: readonly ReferenceRow[] = [
  ...inClaims('PersistentVolumeClaim', 'spec'),
  ...inClaims('StatefulSet', 'spec/volumeClaimTemplates/spec'),
  { from: 'PersistentVolume', to: 'Secret', at: ['spec/csi/*SecretRef', `spec/${VOLUMES_WITH_SECRETS}/secretRef`] },
  { from: 'PersistentVolume', to: 'PersistentVolumeClaim', at: ['spec/claimRef'] },
  { from: 'PersistentVolume', to: 'VolumeAttributesClass', at: ['spec/volumeAttributesClassName'] },
  ...CSI_SECRETS.map((use) => ({
    from: 'StorageClass',
    to: 'Secret',
    at: ['parameters'],
    nameKey: `csi.storage.k8s.io/${use}-secret-name`,
    namespaceKey: `csi.storage.k8s.io/${use}-secret-namespace`,
  })),
  { from: 'ServiceAccount', to: 'Secret', at: ['secrets'] },
  { from: 'Secret', to: 'ServiceAccount', at: annotations('kubernetes.io/service-account.name') },
  { from: 'Ingress', to: 'IngressClass', at: ['spec/ingressClassName'] },
  { from: 'Ingress', at: ['spec/defaultBackend/resource', 'spec/rules/http/paths/backend/resource'] },
  {
    from: 'Ingress',
    to: 'Secret',
    at: annotations(...['auth', 'auth-tls', 'proxy-ssl'].map((use) => `nginx.ingress.kubernetes.io/${use}-secret`)),
    text: NAMESPACE_AND_NAME,
  },
  { from: 'IngressClass', at: ['spec/parameters'] },
  { from: 'HorizontalPodAutoscaler', at: ['spec/metrics/object/describedObject'] },
  { from: 'CustomResourceDefinition', to: 'Service', at: ['spec/conversion/webhook/clientConfig/service'] },
  { from: 'ValidatingAdmissionPolicyBinding', to: 'ValidatingAdmissionPolicy', at: ['spec/policyName'] },
  { from: 'MutatingAdmissionPolicyBinding', to: 'MutatingAdmissionPolicy', at: ['spec/policyName'] },
  // The policy says which kind its parameters have. A ConfigMap is the one that needs no CRD.
  { from: 'ValidatingAdmissionPolicyBinding MutatingAdmissionPolicyBinding', to: 'ConfigMap', at: ['spec/paramRef'] },
  { from: 'FlowSchema', to: 'PriorityLevelConfiguration', at: ['spec/priorityLevelConfiguration'] },
  { from: 'FlowSchema', to: 'ServiceAccount', at: ['spec/rules/subjects/serviceAccount'] },
  { from: 'ResourceClaim ResourceClaimTemplate', to: 'DeviceClass', at: ['spec/**/deviceClassName'] },
  // kustomize follows these, but to whichever of some kinds has the name.
  { from: 'HorizontalPodAutoscaler', at: ['spec/scaleTargetRef'] },
  { from: 'RoleBinding ClusterRoleBinding', at: ['subjects', 'roleRef'] },
];
