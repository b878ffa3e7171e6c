import {
  type Check,
  demand,
  each,
  fields,
  forbid,
  formed,
  oneOf,
  positive,
  range,
  refuseRepeats,
  required,
  uniqueBy,
} from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import { dnsLabel, dnsSubdomain, ipAddress, labelValue, qualifiedName } from '../../values/forms.js';
import { KnownNames } from '../../values/known-names.js';
import { labels, labelsAndAnnotations, valuesFitOperator } from './metadata.js';

export function containersOf(pod: Field): Field[] {
  return [...pod.get('containers').items, ...pod.get('initContainers').items];
}

const mountsHaveVolumes: Check = (pod) => {
  // A StatefulSet's claims are volumes of its pods.
  const claims = pod.root.get('spec', 'volumeClaimTemplates').items.map((claim) => claim.get('metadata'));
  const volumes = KnownNames.of([...pod.get('volumes').items, ...claims].map((volume) => volume.get('name')));
  for (const container of containersOf(pod)) {
    for (const mount of [...container.get('volumeMounts').items, ...container.get('volumeDevices').items]) {
      const name = mount.get('name');
      if (name.text && !volumes.has(name.text))
        name.mustBe('volume-mount', 'the name of a volume of the pod', volumes.hintFor(name));
    }
  }
};

const hostPortsFit: Check = (pod) => {
  const ports = pod.get('containers').items.flatMap((container) => container.get('ports').items);
  const taken = ports.map((port) => port.get('hostPort')).filter(({ number }) => number);
  const sibling = (field: Field, key: string): Field => (field.parent as Field).get(key);
  refuseRepeats(
    taken,
    (port) => `${port.number} ${sibling(port, 'protocol').text || 'TCP'} ${sibling(port, 'hostIP').text}`,
  );
  if (!pod.get('hostNetwork').boolean) return;
  for (const port of taken) {
    if (port.number !== sibling(port, 'containerPort').number)
      port.mustBe('port', 'the containerPort when hostNetwork is true');
  }
};

const initContainer: Check = (container) => {
  if (container.get('restartPolicy').text === 'Always') return;
  for (const key of ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe']) {
    forbid(container.get(key), 'in an init container, unless its restartPolicy is Always');
  }
};

/** From this version on, a server takes a restart policy on any container. */
const CONTAINER_RESTART_RULES = 34;

const mainContainer: Check = (container) => {
  const policy = container.get('restartPolicy');
  if (policy.isSet && container.subject.minor < CONTAINER_RESTART_RULES) {
    policy.report(
      'restart-policy',
      'cannot be set on a container that is no init container',
      'It belongs one level up.',
    );
  }
};

const podSpec = fields(
  {
    containers: each(mainContainer),
    initContainers: each(initContainer),
    volumes: uniqueBy('name'),
    nodeSelector: labels,
    serviceAccountName: dnsSubdomain,
    nodeName: dnsSubdomain,
    priorityClassName: dnsSubdomain,
    runtimeClassName: dnsSubdomain,
    hostname: dnsLabel,
    subdomain: dnsLabel,
    activeDeadlineSeconds: range(1, 2 ** 31 - 1),
    ephemeralContainers: (list) => forbid(list, 'when a pod is created'),
    topologySpreadConstraints: (list) =>
      refuseRepeats(list.items, (item) => `${item.get('topologyKey').text} ${item.get('whenUnsatisfiable').text}`),
  },
  (pod) => {
    refuseRepeats(containersOf(pod).map((container) => container.get('name')));
    if (!pod.get('serviceAccountName').isSet && pod.get('serviceAccount').isSet)
      dnsSubdomain(pod.get('serviceAccount'));
    if (pod.get('dnsPolicy').text === 'None') demand(pod.get('dnsConfig', 'nameservers'), 'when dnsPolicy is None');
    if (pod.get('hostPID').boolean && pod.get('shareProcessNamespace').boolean)
      forbid(pod.get('shareProcessNamespace'), 'together with hostPID');
  },
  mountsHaveVolumes,
  hostPortsFit,
);

const toleration = fields({ key: qualifiedName }, (map) => {
  const [operator, value] = [map.get('operator'), map.get('value')];
  if (operator.text === 'Exists') forbid(value, 'with the operator Exists');
  else {
    demand(map.get('key'), 'unless the operator is Exists');
    labelValue(value);
  }
  if (map.get('effect').text !== 'NoExecute') forbid(map.get('tolerationSeconds'), 'unless the effect is NoExecute');
});

const noOuterSpace = formed('format', { test: (text) => text === text.trim(), expected: 'without space at its ends' });

export const POD_RULES: Readonly<Record<string, Check>> = {
  'core.v1.Pod': fields(
    { spec: (pod) => containersOf(pod).map((one) => noOuterSpace(one.get('image'))) },
    required('spec'),
  ),
  'core.v1.PodTemplateSpec': fields({ metadata: labelsAndAnnotations }, required('spec')),
  'core.v1.PodSpec': podSpec,
  'core.v1.PodOS': fields({ name: oneOf('linux', 'windows') }),
  'core.v1.PodDNSConfig': fields({ nameservers: each(ipAddress), options: each(required('name')) }),
  'core.v1.PodReadinessGate': fields({ conditionType: qualifiedName }),
  'core.v1.HostAlias': fields({ ip: ipAddress, hostnames: each(dnsSubdomain) }),
  'core.v1.Toleration': toleration,
  'core.v1.NodeSelectorRequirement': fields({ key: qualifiedName }, valuesFitOperator),
  'core.v1.PreferredSchedulingTerm': fields({ weight: range(1, 100) }),
  'core.v1.WeightedPodAffinityTerm': fields({ weight: range(1, 100) }),
  'core.v1.PodAffinityTerm': fields({ topologyKey: qualifiedName, namespaces: each(dnsLabel) }),
  'core.v1.TopologySpreadConstraint': fields({ maxSkew: positive, minDomains: positive }),
};
