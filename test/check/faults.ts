/** Single changes to the objects in sound/ that a kube-apiserver refuses, and the rule that must find each. */
import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';

const read = (name) => parseAllDocuments(readFileSync(new URL(`sound/${name}.yaml`, import.meta.url), 'utf8'));
export const SOUND = ['workloads', 'network', 'cluster', 'widgets'].flatMap(read).map((document) => document.toJS());

/** The first sound object of a kind, with a value set at a path, or deleted there. */
export function changed(kind, path, value) {
  const object = structuredClone(SOUND.find((one) => one.kind === kind));
  const keys = path.split('/');
  const holder = keys.slice(0, -1).reduce((node, key) => node[key], object);
  holder[keys.at(-1)] = value;
  return JSON.parse(JSON.stringify(object));
}

const POD = 'spec/template/spec';
const MAIN = `${POD}/containers/0`;
const SPEC_SCHEMA = 'spec/versions/0/schema/openAPIV3Schema/properties/spec';

/** Single changes that look like faults, in parts that a kube-apiserver does not validate. */
export const HARMLESS = [
  ['Deployment', 'spec/template/metadata/ownerReferences', [{ name: 'web' }]],
  ['Deployment', `${MAIN}/restartPolicy`, 'never'],
  ['StatefulSet', `${POD}/volumes`, [{ name: 'data', persistentVolumeClaim: { claimName: '' } }]],
  ['StatefulSet', `${POD}/hostname`, 'db.shop'],
  ['HorizontalPodAutoscaler', 'spec/metrics/1/external/metric/selector', { matchLabels: { queue: 'shop/orders' } }],
  ['Job', 'spec/podFailurePolicy/rules/0', { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget' }] }],
  ['PersistentVolumeClaim', 'spec/dataSource', {}],
  ['LimitRange', 'spec/limits/0/default', { 'example.com/gpu': '500m' }],
  ['Service', 'spec', { ports: [{ port: 80 }], sessionAffinityConfig: { clientIP: { timeoutSeconds: 0 } } }],
  ['Widget', 'metadata/finalizers', ['keep']],
];

export const FAULTS = {
  Deployment: [
    ['apiVersion', 'apps/v2', 'unknown-api'],
    ['apiVersion', 'app/v1', 'unknown-api'],
    ['apiVersion', 'extensions/v1beta1', 'removed-api'],
    ['kind', 'Deploymnet', 'unknown-api'],
    ['metadata/name', 'Web', 'name'],
    ['metadata/namespace', 'a.b', 'name'],
    ['metadata/labels/app', 'a b', 'label'],
    ['metadata/labels/a b', 'c', 'label'],
    ['metadata/labels/version', 1.5, 'type'],
    ['metadata/annotations/note', 'x'.repeat(2 ** 18), 'size'],
    ['spec', undefined, 'required'],
    ['spec/replicas', 'two', 'type'],
    ['spec/replicas', 2 ** 31, 'type'],
    ['spec/replicas', -1, 'range'],
    ['spec/minReadySeconds', 300, 'range'],
    ['spec/strategy/type', 'Recreate', 'conflict'],
    ['spec/strategy/rollingUpdate/maxSurge', '0%', 'conflict'],
    ['spec/strategy/rollingUpdate/maxSurge', '1', 'format'],
    ['spec/selector', {}, 'selector'],
    ['spec/selector/matchLabels/app', 'shop', 'selector'],
    ['spec/template/metadata/labels/tier', undefined, 'selector'],
    ['status', { redy: 1 }, 'unknown-field'],
    [`${POD}/restartPolicy`, 'Never', 'restart-policy'],
    [`${POD}/containers`, [], 'required'],
    [`${POD}/initContainers/0/name`, 'web', 'duplicate'],
    [`${POD}/initContainers/1/restartPolicy`, undefined, 'conflict'],
    [`${POD}/dnsConfig`, undefined, 'required'],
    [`${POD}/hostAliases/0/ip`, '10.0.0', 'format'],
    [`${POD}/tolerations/1/value`, 'x', 'conflict'],
    [`${POD}/securityContext/seccompProfile/type`, 'RuntimeDefault', 'conflict'],
    [`${POD}/volumes/2/name`, 'scratch', 'duplicate'],
    [`${POD}/volumes/2/emptyDir`, {}, 'conflict'],
    [`${POD}/volumes/0/configMap/defaultMode`, 644, 'range'],
    [`${MAIN}/resouces`, {}, 'unknown-field'],
    [`${MAIN}/image`, undefined, 'required'],
    [`${MAIN}/imagePullPolicy`, 'always', 'enum'],
    [`${MAIN}/args`, 'serve', 'type'],
    [`${MAIN}/ports/0/containerPort`, 70000, 'port'],
    [`${MAIN}/ports/0/name`, 'a-name-that-is-long', 'port'],
    [`${MAIN}/ports/1/name`, 'http', 'duplicate'],
    [`${MAIN}/env/0/value`, false, 'type'],
    [`${MAIN}/env/0/name`, 'A=B', 'name'],
    [`${MAIN}/env/1/value`, 'debug', 'conflict'],
    [`${MAIN}/env/2/valueFrom/fieldRef/fieldPath`, 'metadata.nam', 'enum'],
    [`${MAIN}/resources/limits/memory`, '1GB', 'quantity'],
    [`${MAIN}/resources/requests/cpu`, '501m', 'resources'],
    [`${MAIN}/resources/requests/memory`, '1.1G', 'resources'],
    [`${MAIN}/resources/requests/mem`, '1Mi', 'resources'],
    [`${MAIN}/livenessProbe/exec`, { command: ['x'] }, 'conflict'],
    [`${MAIN}/readinessProbe/tcpSocket/port`, '8080', 'port'],
    [`${MAIN}/securityContext/privileged`, true, 'conflict'],
    [`${MAIN}/volumeMounts/0/name`, 'setings', 'volume-mount'],
    [`${MAIN}/volumeMounts/0/mountPath`, '/tmp', 'duplicate'],
    [`${MAIN}/volumeMounts/0/subPath`, '../x', 'format'],
    [`${MAIN}/volumeMounts/0/mountPropagation`, 'Bidirectional', 'conflict'],
    [`${MAIN}/lifecycle/preStop/sleep/seconds`, 31, 'range'],
    [`${MAIN}/resources/limits`, { 'example.com/gpu': 0.5 }, 'resources'],
    [`${POD}/securityContext/sysctls/0/name`, 'net core', 'name'],
    ['metadata/finalizers/0', 'keep', 'name'],
  ],
  StatefulSet: [
    ['metadata/name', 'db.main', 'name'],
    ['spec/volumeClaimTemplates/0/metadata/name', 'disk', 'volume-mount'],
  ],
  DaemonSet: [
    ['spec/updateStrategy/rollingUpdate/maxSurge', 1, 'conflict'],
    [`${MAIN}/ports/0/hostPort`, 9101, 'port'],
  ],
  Job: [
    [`${POD}/restartPolicy`, undefined, 'restart-policy'],
    ['metadata/generateName', 'Migrate-', 'name'],
    ['spec/template/metadata', { labels: { 'controller-uid': 'f3fe3a46' } }, 'conflict'],
    ['spec/podReplacementPolicy', 'TerminatingOrFailed', 'conflict'],
    ['spec/podFailurePolicy/rules/0/onExitCodes/containerName', 'migrat', 'name'],
    ['metadata/name', 'a'.repeat(64), 'name'],
  ],
  CronJob: [
    ...['* * * *', '60 * * * *', '0 0 * * 7', '*/0 * * * *', '5-1 * * * *', '@often', 'TZ=UTC 0 0 * * *'].map(
      (text) => ['spec/schedule', text, 'schedule'],
    ),
    ['spec/timeZone', 'Europe/Pari', 'schedule'],
    ['metadata/name', 'a'.repeat(53), 'name'],
  ],
  HorizontalPodAutoscaler: [
    ['spec/maxReplicas', 1, 'range'],
    ['spec/scaleTargetRef/apiVersion', undefined, 'required'],
    ['spec/metrics/0/resource/target/averageValue', '1', 'conflict'],
    ['spec/metrics/0/resource/target/averageUtilization', undefined, 'required'],
  ],
  PodDisruptionBudget: [['spec/maxUnavailable', 1, 'conflict']],
  ConfigMap: [
    ['data/a b', 'c', 'data-key'],
    ['data/port', 8080, 'type'],
    ['data/logo.png', 'x', 'duplicate'],
    ['data/large', 'x'.repeat(2 ** 20), 'size'],
  ],
  Secret: [
    ['data/token', 'not base64', 'format'],
    ['data/.dockerconfigjson', 'bm8=', 'format'],
    ['type', 'kubernetes.io/tls', 'required'],
  ],
  Service: [
    ['metadata/name', '1web', 'name'],
    ['spec/ports/1/name', undefined, 'required'],
    ['spec/ports/1/protocol', undefined, 'duplicate'],
    ['spec/ports/0/port', 0, 'port'],
    ['spec/type', 'ClusterIP', 'conflict'],
    ['spec/clusterIP', 'None', 'conflict'],
    ['spec/trafficDistribution', 'Close', 'enum'],
    ['spec/sessionAffinityConfig/clientIP/timeoutSeconds', 0, 'range'],
  ],
  Ingress: [
    ['spec/rules/0/host', 'https://shop.example.com', 'format'],
    ['spec/rules/0/http/paths/0/path', 'cart', 'format'],
    ['spec/rules/0/http/paths/0/pathType', undefined, 'required'],
    ['spec/defaultBackend/service/port/number', 80, 'conflict'],
  ],
  NetworkPolicy: [
    ['spec/egress/0/to/0/ipBlock/cidr', '10.0.0.0', 'format'],
    ['spec/egress/0/ports/0/endPort', 4000, 'port'],
  ],
  PersistentVolumeClaim: [
    ['spec/resources', undefined, 'required'],
    ['spec/accessModes/0', 'ReadWrite', 'enum'],
    ['spec/dataSourceRef', { kind: 'VolumeSnapshot', name: 'old' }, 'required'],
  ],
  EndpointSlice: [['endpoints/0/addresses/0', 'db.example.com', 'format']],
  ValidatingAdmissionPolicy: [
    ['spec/validations', undefined, 'required'],
    ['spec/matchConstraints/resourceRules/0/operations', undefined, 'required'],
  ],
  PersistentVolume: [['spec/csi', undefined, 'required']],
  LimitRange: [
    ['spec/limits/0/default/cpu', '3', 'resources'],
    ['spec/limits/0/min/cpus', '1', 'resources'],
  ],
  ResourceQuota: [['spec/hard/deployments', 1, 'resources']],
  Role: [['rules/0/apiGroups', undefined, 'required']],
  ClusterRoleBinding: [
    ['subjects/0/namespace', undefined, 'required'],
    ['roleRef/kind', 'Role', 'enum'],
  ],
  ValidatingWebhookConfiguration: [
    ['webhooks/0/name', 'widgets', 'name'],
    ['webhooks/0/timeoutSeconds', 31, 'range'],
  ],
  APIService: [['spec/version', 'v2', 'name']],
  CustomResourceDefinition: [
    ['spec/names/plural', 'gadgets', 'name'],
    ['spec/versions/1/storage', true, 'crd-schema'],
    [`${SPEC_SCHEMA}/properties/code/type`, undefined, 'required'],
    [`${SPEC_SCHEMA}/properties/code/pattern`, '(?=a)', 'crd-schema'],
    [`${SPEC_SCHEMA}/properties/max/default`, 'ten', 'type'],
    [`${SPEC_SCHEMA}/properties/ports/items/required`, undefined, 'crd-schema'],
  ],
  Widget: [
    ['apiVersion', 'example.com/v1alpha1', 'unknown-api'],
    ['metadata/name', 'First', 'name'],
    ['metadata/lables', {}, 'unknown-field'],
    ['spec/sise', 'small', 'unknown-field'],
    ['spec/size', null, 'required'],
    ['spec/size', 'smal', 'enum'],
    ['spec/min', '1', 'type'],
    ['spec/min', -1, 'range'],
    ['spec/ratio', 1, 'range'],
    ['spec/code', 'a1', 'format'],
    ['spec/code', 'abcdef', 'range'],
    ['spec/since', 'yesterday', 'format'],
    ['spec/limits/b', 'x', 'type'],
    ['spec/tags/1', 'Red', 'duplicate'],
    ['spec/ports/1/protocol', 'TCP', 'duplicate'],
    ['spec/source/secretRef', {}, 'conflict'],
    ['spec/template/kind', undefined, 'required'],
    ['metadata/name', 'kube-first', 'cel'],
    ['spec/min', 11, 'cel'],
    ['spec/min', undefined, 'cel'],
    ['spec/ratio', -1, 'cel'],
    ['spec/dry-run', true, 'cel'],
    ['spec/namespace', 'kube-system', 'cel'],
    ['spec/every', '30s', 'cel'],
    ['spec/disk', '2Ti', 'cel'],
    ['spec/source/url', 'http://example.com', 'cel'],
    // A backtracking engine would not finish this.
    ['spec/tags/0', `${'a'.repeat(90)}!`, 'cel'],
  ],
};
