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
  when,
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

/** Before this version only an init container may have a restart policy. This one drops a policy that it cannot use. */
const CONTAINER_RESTART_RULES = 34;

const restartPolicy: Check = (policy) => {
  const { minor } = policy.subject;
  if (minor === CONTAINER_RESTART_RULES) return;
  if (minor > CONTAINER_RESTART_RULES) oneOf('Always', 'Never', 'OnFailure')(policy);
  else if (policy.parent?.parent?.key === 'initContainers') oneOf('Always')(policy);
  else policy.report('restart-policy', 'is only for init containers', 'It belongs one level up.');
};

const initContainer: Check = (container) => {
  if (container.get('restartPolicy').text === 'Always') return;
  for (const key of ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe']) {
    forbid(container.get(key), 'in an init container, unless its restartPolicy is Always');
  }
};

const DEFAULT_GRACE_SECONDS = 30;

const sleepsEndInTime: Check = (pod) => {
  const grace = pod.get('terminationGracePeriodSeconds').number ?? DEFAULT_GRACE_SECONDS;
  for (const hook of containersOf(pod).flatMap((container) => container.get('lifecycle').entries)) {
    const seconds = hook.get('sleep', 'seconds');
    if (grace >= 0 && (seconds.number ?? 0) > grace)
      seconds.mustBe('range', 'at most the terminationGracePeriodSeconds of the pod', 'That is 30 by default.');
  }
};

/** A StatefulSet's controller gives each pod these names, so its server passes over what the template says. */
const hostName = when((field) => field.root.get('kind').text !== 'StatefulSet', dnsLabel);

const podSpec = fields(
  {
    containers: each(fields({ restartPolicy })),
    initContainers: each(fields({ restartPolicy }, initContainer)),
    volumes: uniqueBy('name'),
    nodeSelector: labels,
    serviceAccountName: dnsSubdomain,
    nodeName: dnsSubdomain,
    priorityClassName: dnsSubdomain,
    runtimeClassName: dnsSubdomain,
    hostname: hostName,
    subdomain: hostName,
    schedulingGates: uniqueBy('name'),
    resourceClaims: uniqueBy('name'),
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
  sleepsEndInTime,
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
  'core.v1.PodTemplate': required('template'),
  'core.v1.PodTemplateSpec': fields({ metadata: labelsAndAnnotations }, required('spec')),
  'core.v1.PodSpec': podSpec,
  'core.v1.PodOS': fields({ name: oneOf('linux', 'windows') }),
  'core.v1.PodDNSConfig': fields({ nameservers: each(ipAddress), options: each(required('name')) }),
  'core.v1.PodReadinessGate': fields({ conditionType: qualifiedName }),
  'core.v1.HostAlias': fields({ ip: ipAddress, hostnames: each(dnsSubdomain) }, required('ip')),
  'core.v1.PodSchedulingGate': fields({ name: qualifiedName }),
  'core.v1.PodResourceClaim': fields({
    name: dnsLabel,
    resourceClaimName: dnsSubdomain,
    resourceClaimTemplateName: dnsSubdomain,
  }),
  'node.v1.RuntimeClass': fields({ handler: dnsLabel }),
  'core.v1.Toleration': toleration,
  'core.v1.NodeSelectorRequirement': fields({ key: qualifiedName }, valuesFitOperator),
  'core.v1.PreferredSchedulingTerm': fields({ weight: range(1, 100) }),
  'core.v1.WeightedPodAffinityTerm': fields({ weight: range(1, 100) }),
  'core.v1.PodAffinityTerm': fields({ topologyKey: qualifiedName, namespaces: each(dnsLabel) }),
  'core.v1.TopologySpreadConstraint': fields({ maxSkew: positive, minDomains: positive }),
};
