import type { Dice } from './dice.js';
import { embedded, freeForm, image, labelValue, NAMES, NAMESPACES, pairs, scalar, text } from './values.js';

const RBAC = 'rbac.authorization.k8s.io';
const name = (dice: Dice) => dice.word(NAMES);
const named = (dice: Dice) => ({ name: name(dice) });
const selector = (dice: Dice) => ({ matchLabels: pairs(dice) });

const withRepeat = (dice: Dice, keys) => (dice.chance(6) ? [...keys, dice.pick(keys)] : keys);

function ports(dice: Dice, key: string) {
  const spelt = dice.pick([0, 0, 100, 100, 50]);
  return withRepeat(dice, dice.some(3, [80, 443, 53])).map((port) => ({
    [key]: port,
    name: dice.maybe(50, () => dice.word('http dns')),
    protocol: dice.maybe(spelt, () => (dice.chance(92) ? 'TCP' : 'UDP')),
  }));
}

function variable(dice: Dice, key: string) {
  const from = () => ({ [dice.word('configMapKeyRef secretKeyRef')]: { name: name(dice), key: 'a' } });
  return dice.chance(70)
    ? { name: key, value: dice.chance(85) ? text(dice) : scalar(dice) }
    : { name: key, valueFrom: from() };
}

function containers(dice: Dice) {
  return dice.some(2, ['main', 'side', 'main-2']).map((container) => ({
    name: container,
    image: dice.maybe(90, () => image(dice)),
    args: dice.maybe(30, () => dice.several(3, () => text(dice))),
    env: dice.maybe(50, () => withRepeat(dice, dice.some(3, ['A', 'B', 'AB'])).map((key) => variable(dice, key))),
    envFrom: dice.maybe(30, () => [{ [dice.word('configMapRef secretRef')]: named(dice) }]),
    ports: dice.maybe(30, () => ports(dice, 'containerPort')),
    volumeMounts: dice.maybe(15, () => dice.some(2, ['/a', '/b']).map((mountPath) => ({ mountPath, name: 'a' }))),
    resources: dice.maybe(15, () => dice.pick([{}, { limits: { cpu: scalar(dice) } }])),
  }));
}

function volume(dice: Dice) {
  return dice.pick([
    { configMap: named(dice) },
    { secret: { secretName: name(dice) } },
    { persistentVolumeClaim: { claimName: name(dice) } },
    { projected: { sources: [{ configMap: named(dice) }, { secret: named(dice) }] } },
    { image: { reference: image(dice) } },
    { emptyDir: {} },
  ]);
}

function pod(dice: Dice) {
  const term = () => ({ requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: selector(dice) }] });
  const spread = (topologyKey) => ({ topologyKey, whenUnsatisfiable: 'DoNotSchedule', labelSelector: selector(dice) });
  return {
    containers: containers(dice),
    initContainers: dice.maybe(12, () => containers(dice)),
    serviceAccountName: dice.maybe(30, () => name(dice)),
    priorityClassName: dice.maybe(8, () => name(dice)),
    imagePullSecrets: dice.maybe(12, () => [named(dice)]),
    volumes: dice.maybe(40, () => dice.some(2, ['a', 'b', 'c']).map((key) => ({ name: key, ...volume(dice) }))),
    affinity: dice.maybe(6, () => ({ podAntiAffinity: term() })),
    topologySpreadConstraints: dice.maybe(6, () => dice.some(2, ['zone', 'host']).map(spread)),
    tolerations: dice.maybe(8, () => [{ key: text(dice) }]),
  };
}

const template = (dice: Dice) => ({ metadata: dice.maybe(70, () => ({ labels: pairs(dice) })), spec: pod(dice) });

const workload = (dice: Dice, more = {}) => ({
  spec: {
    replicas: dice.maybe(50, () => dice.pick([1, 2, 3, '2'])),
    selector: dice.maybe(60, () => selector(dice)),
    template: template(dice),
    ...more,
  },
});

const subject = (dice: Dice) => ({
  kind: dice.chance(85) ? 'ServiceAccount' : 'User',
  name: dice.word(`${NAMES} default`),
  namespace: dice.maybe(70, () => dice.word(NAMESPACES)),
});

const binding = (dice: Dice) => ({
  roleRef: { apiGroup: dice.maybe(90, RBAC), kind: dice.word('Role ClusterRole'), name: name(dice) },
  subjects: dice.several(3, () => subject(dice)),
});

const role = (dice: Dice) => ({
  rules: [{ resources: ['secrets'], resourceNames: dice.several(2, () => name(dice)) }],
});
const service = (dice: Dice) => ({ name: name(dice), namespace: dice.maybe(75, () => dice.word(NAMESPACES)) });

const custom = (dice: Dice) => ({
  spec: {
    free: freeForm(dice, 3),
    ref: dice.maybe(60, () => service(dice)),
    owner: dice.maybe(30, () => named(dice)),
    secretName: dice.maybe(50, () => name(dice)),
    size: dice.maybe(40, 1),
    image: dice.maybe(30, () => image(dice)),
    selector: dice.maybe(30, () => pairs(dice)),
    config: dice.maybe(30, () => embedded(dice)),
    template: dice.maybe(20, () => template(dice)),
  },
});

/** For each type: how often it comes, whether it is cluster-wide, and its body. */
const TYPES: Record<string, [number, boolean, (dice: Dice) => object]> = {
  'apps/v1 Deployment': [8, false, workload],
  'apps/v1 StatefulSet': [
    2,
    false,
    (dice) =>
      workload(dice, {
        serviceName: name(dice),
        volumeClaimTemplates: dice.maybe(50, [{ metadata: named(dice), spec: { storageClassName: name(dice) } }]),
      }),
  ],
  'apps/v1 DaemonSet': [1, false, workload],
  'batch/v1 Job': [1, false, workload],
  'batch/v1 CronJob': [1, false, (dice) => ({ spec: { jobTemplate: workload(dice) } })],
  'v1 Pod': [1, false, (dice) => ({ spec: pod(dice) })],
  'v1 Service': [4, false, (dice) => ({ spec: { selector: dice.maybe(70, pairs(dice)), ports: ports(dice, 'port') } })],
  'v1 ConfigMap': [
    4,
    false,
    (dice) => ({ data: { ...pairs(dice, scalar, 'a b c'), doc: dice.maybe(40, embedded(dice)) } }),
  ],
  'v1 Secret': [2, false, (dice) => ({ type: dice.maybe(50, 'Opaque'), data: { a: 'YQ==' } })],
  'v1 ServiceAccount': [4, false, (dice) => ({ imagePullSecrets: dice.maybe(30, [named(dice)]) })],
  'v1 PersistentVolumeClaim': [
    1,
    false,
    (dice) => ({ spec: { volumeName: name(dice), storageClassName: name(dice) } }),
  ],
  'v1 PersistentVolume': [1, true, (dice) => ({ spec: { storageClassName: name(dice) } })],
  'v1 Namespace': [1, true, () => ({})],
  'storage.k8s.io/v1 StorageClass': [1, true, (dice) => ({ parameters: { secretName: name(dice) } })],
  'scheduling.k8s.io/v1 PriorityClass': [1, true, () => ({ value: 1 })],
  [`${RBAC}/v1 Role`]: [2, false, role],
  [`${RBAC}/v1 ClusterRole`]: [2, true, role],
  [`${RBAC}/v1 RoleBinding`]: [3, false, binding],
  [`${RBAC}/v1 ClusterRoleBinding`]: [2, true, binding],
  'networking.k8s.io/v1 Ingress': [
    1,
    false,
    (dice) => ({
      spec: {
        tls: [{ secretName: name(dice), hosts: [text(dice)] }],
        rules: [{ host: text(dice), http: { paths: [{ backend: { service: named(dice) } }] } }],
      },
    }),
  ],
  'networking.k8s.io/v1 NetworkPolicy': [
    1,
    false,
    (dice) => ({
      spec: { podSelector: dice.pick([{}, selector(dice)]), ingress: [{ from: [{ podSelector: selector(dice) }] }] },
    }),
  ],
  'policy/v1 PodDisruptionBudget': [1, false, (dice) => ({ spec: { selector: selector(dice) } })],
  'autoscaling/v2 HorizontalPodAutoscaler': [
    1,
    false,
    (dice) => ({ spec: { scaleTargetRef: { kind: dice.word('Deployment StatefulSet'), name: name(dice) } } }),
  ],
  'admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration': [
    1,
    true,
    (dice) => ({ webhooks: [{ name: 'a.example', clientConfig: { service: service(dice) } }] }),
  ],
  'apiregistration.k8s.io/v1 APIService': [1, true, (dice) => ({ spec: { service: dice.maybe(80, service(dice)) } })],
  'apiextensions.k8s.io/v1 CustomResourceDefinition': [
    1,
    true,
    (dice) => ({ spec: { conversion: { webhook: { clientConfig: { service: service(dice) } } } } }),
  ],
  'example.com/v1 Widget': [5, false, custom],
  'example.com/v1beta1 Gadget': [1, false, custom],
};
const WEIGHTED = Object.entries(TYPES).flatMap(([type, [weight]]) => Array<string>(weight).fill(type));

/** A kind that is not in the table is taken for a custom one. */
export const bodyOf = (dice: Dice, apiVersion: string, kind: string) =>
  (TYPES[`${apiVersion} ${kind}`]?.[2] ?? custom)(dice);

export const isClusterWide = ({ apiVersion, kind }) => TYPES[`${apiVersion} ${kind}`]?.[1] ?? false;

export function metadata(dice: Dice) {
  return {
    labels: dice.maybe(45, () => pairs(dice, dice.chance(90) ? labelValue : scalar)),
    annotations: dice.maybe(30, () => (dice.chance(5) ? {} : pairs(dice, dice.chance(70) ? labelValue : scalar))),
    finalizers: dice.maybe(6, () => dice.some(2, ['a', 'b', 'c'])),
  };
}

export function object(dice: Dice, kinds: RegExp, usualNamespace: string | undefined) {
  const [apiVersion, kind] = dice.pick(WEIGHTED.filter((type) => kinds.test(type))).split(' ');
  const placed = dice.chance(85) ? usualNamespace : dice.word(NAMESPACES);
  const namespace = isClusterWide({ apiVersion, kind }) && dice.chance(95) ? undefined : placed;
  return {
    apiVersion,
    kind,
    metadata: { name: name(dice), namespace, ...metadata(dice) },
    ...bodyOf(dice, apiVersion, kind),
  };
}
