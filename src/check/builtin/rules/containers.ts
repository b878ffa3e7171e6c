import {
  all,
  atMostOne,
  type Check,
  demand,
  each,
  exactlyOne,
  fields,
  forbid,
  formed,
  notEmpty,
  notNegative,
  oneOf,
  range,
  required,
  uniqueBy,
  when,
} from '../../values/checks.js';
import {
  DNS_SUBDOMAIN,
  dataKey,
  dnsLabel,
  dnsSubdomain,
  portName,
  portNumber,
  portNumberOrName,
  QUALIFIED_NAME,
} from '../../values/forms.js';
import { relativePath } from './volumes.js';

const ID = range(0, 2 ** 31 - 1);
const ENV_FIELDS = [
  'metadata.name',
  'metadata.namespace',
  'metadata.uid',
  'spec.nodeName',
  'spec.serviceAccountName',
  'status.hostIP',
  'status.hostIPs',
  'status.podIP',
  'status.podIPs',
];
/** The first version in which a variable's name may be any printable text by default. */
const RELAXED_ENV_NAMES = 32;

const envName = when(
  (field) => field.subject.minor >= RELAXED_ENV_NAMES,
  formed('name', { test: (text) => /^[ -<>-~]+$/.test(text), expected: 'printable ASCII without "="' }),
  formed('name', {
    test: (text) => /^[-._a-zA-Z][-.\w]*$/.test(text),
    expected: 'letters, digits, "_", "-" and ".", with no digit first',
  }),
);

const envFieldPath: Check = (field) => {
  const key = /^metadata\.(?:labels|annotations)\['(.*)'\]$/.exec(field.text)?.[1];
  if (field.text !== 'spec.host' && !QUALIFIED_NAME.test(key?.toLowerCase() ?? '')) oneOf(...ENV_FIELDS)(field);
};

const succeedsOnce = fields({ successThreshold: range(0, 1) });

const propagatesIfPrivileged: Check = (container) => {
  if (container.get('securityContext', 'privileged').boolean) return;
  for (const mode of container.get('volumeMounts').items.map((mount) => mount.get('mountPropagation')))
    if (mode.text === 'Bidirectional') mode.report('conflict', 'can be Bidirectional only in a privileged container');
};

const container = fields(
  {
    name: dnsLabel,
    ports: uniqueBy('name'),
    volumeMounts: uniqueBy('mountPath'),
    volumeDevices: all(uniqueBy('name'), uniqueBy('devicePath')),
    livenessProbe: succeedsOnce,
    startupProbe: succeedsOnce,
    readinessProbe: (probe) => forbid(probe.get('terminationGracePeriodSeconds'), 'in a readiness probe'),
    resizePolicy: uniqueBy('resourceName'),
  },
  required('image'),
  propagatesIfPrivileged,
);

const localhostProfile: Check = (profile) => {
  const field = profile.get('localhostProfile');
  if (profile.get('type').text !== 'Localhost') forbid(field, 'unless the type is Localhost');
  else if (!field.exists) demand(field, 'with the type Localhost');
};

const noEscalation: Check = (context) => {
  if (context.get('allowPrivilegeEscalation').boolean !== false) return;
  const added = context.get('capabilities', 'add').items.filter(({ text }) => text === 'CAP_SYS_ADMIN');
  const privileged = context.get('privileged');
  for (const field of privileged.boolean ? [privileged] : added)
    forbid(field, 'when allowPrivilegeEscalation is false');
};

const keySelector = fields({ name: dnsSubdomain, key: dataKey }, required('name'));
/** The server checks this name as a prefix, which may end in a dash. */
const envSource = fields(
  { name: formed('name', { ...DNS_SUBDOMAIN, test: (text) => DNS_SUBDOMAIN.test(text.replace(/.-$/, 'a')) }) },
  required('name'),
);

export const CONTAINER_RULES: Readonly<Record<string, Check>> = {
  'core.v1.Container': container,
  'core.v1.ContainerPort': fields({ name: portName, containerPort: portNumber, hostPort: range(0, 65535, 'port') }),
  'core.v1.ContainerResizePolicy': fields({
    resourceName: oneOf('cpu', 'memory'),
    restartPolicy: oneOf('NotRequired', 'RestartContainer'),
  }),
  'core.v1.EnvVar': fields({ name: envName }, atMostOne('value', 'valueFrom')),
  'core.v1.EnvVarSource': fields(
    { fieldRef: fields({ fieldPath: envFieldPath }) },
    exactlyOne('fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef'),
  ),
  'core.v1.ObjectFieldSelector': fields({ apiVersion: oneOf('v1') }),
  'core.v1.ConfigMapKeySelector': keySelector,
  'core.v1.SecretKeySelector': keySelector,
  'core.v1.EnvFromSource': fields({ prefix: envName }, exactlyOne('configMapRef', 'secretRef')),
  'core.v1.ConfigMapEnvSource': envSource,
  'core.v1.SecretEnvSource': envSource,
  'core.v1.VolumeMount': fields(
    { subPath: relativePath, subPathExpr: relativePath },
    atMostOne('subPath', 'subPathExpr'),
  ),
  'core.v1.Probe': fields(
    {
      initialDelaySeconds: notNegative,
      timeoutSeconds: notNegative,
      periodSeconds: notNegative,
      successThreshold: notNegative,
      failureThreshold: notNegative,
      terminationGracePeriodSeconds: range(1),
    },
    exactlyOne('exec', 'httpGet', 'tcpSocket', 'grpc'),
  ),
  'core.v1.LifecycleHandler': exactlyOne('exec', 'httpGet', 'tcpSocket', 'sleep'),
  'core.v1.ExecAction': required('command'),
  'core.v1.HTTPGetAction': fields({ port: portNumberOrName }),
  'core.v1.TCPSocketAction': fields({ port: portNumberOrName }),
  'core.v1.SleepAction': fields({ seconds: notNegative }),
  'core.v1.HTTPHeader': fields({
    name: formed('name', { test: (text) => /^[-A-Za-z\d]+$/.test(text), expected: 'letters, digits and "-"' }),
  }),
  'core.v1.GRPCAction': fields({ port: portNumber }),
  'core.v1.SecurityContext': fields({ runAsUser: ID, runAsGroup: ID }, noEscalation),
  'core.v1.PodSecurityContext': fields(
    { runAsUser: ID, runAsGroup: ID, fsGroup: ID, supplementalGroups: each(ID), sysctls: uniqueBy('name') },
    notEmpty('fsGroupChangePolicy'),
  ),
  'core.v1.Sysctl': fields({
    name: formed('name', {
      test: (text) => text.split(/[./]/).every((part) => /^[a-z\d](?:[-_a-z\d]*[a-z\d])?$/.test(part)),
      expected: 'a name such as net.core.somaxconn',
    }),
  }),
  'core.v1.SeccompProfile': fields({ localhostProfile: relativePath }, localhostProfile),
  'core.v1.AppArmorProfile': localhostProfile,
};
