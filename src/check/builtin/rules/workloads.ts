import {
  all,
  atMostOne,
  type Check,
  demand,
  fields,
  forbid,
  notNegative,
  oneOf,
  required,
  when,
} from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import { dnsLabel } from '../../values/forms.js';

function meets(requirement: Field, labels: ReadonlyMap<string, Field>): boolean {
  const label = labels.get(requirement.get('key').text);
  const isListed = requirement.get('values').items.some(({ text }) => text === label?.text);
  const outcomes: Record<string, boolean> = { In: isListed, NotIn: !isListed, Exists: !!label, DoesNotExist: !label };
  return outcomes[requirement.get('operator').text] !== false;
}

function matchPairs(pairs: Field, template: Field, labels: ReadonlyMap<string, Field>): void {
  for (const wanted of pairs.entries) {
    const label = labels.get(wanted.key);
    if (!label) wanted.report('selector', `is not among the labels in ${template.path}`);
    else if (label.text === wanted.text || [label, wanted].some((one) => one.exists && !one.isText)) continue;
    // The value that came from another file than the object is the one that a patch changed.
    else if (label.node?.source !== label.root.node?.source) label.mustBe('selector', `the selector's ${wanted.shown}`);
    else wanted.mustBe('selector', `the template's label ${label.shown}`);
  }
}

export const selectsOwnPods: Check = (spec) => {
  const [selector, template] = [spec.get('selector'), spec.get('template', 'metadata')];
  if (selector.node?.kind !== 'map') return;
  const labels = template.get('labels').byKey;
  const [pairs, requirements] = [selector.get('matchLabels'), selector.get('matchExpressions').items];
  if (pairs.entries.length + requirements.length === 0)
    selector.report('selector', 'must select by at least one label');
  matchPairs(pairs, template, labels);
  for (const one of requirements)
    if (!meets(one, labels)) one.report('selector', `does not match the labels in ${template.path}`);
};

const runsForever: Check = (spec) => {
  const pod = spec.get('template', 'spec');
  const policy = pod.get('restartPolicy');
  if (/^(Never|OnFailure)$/.test(policy.text)) policy.mustBe('restart-policy', 'Always', 'A Job runs pods that end.');
  forbid(pod.get('activeDeadlineSeconds'), 'in pods that are kept running');
};

const countOrPercent = all(notNegative, (field) => {
  if (field.isText && !/^\d+%$/.test(field.text)) {
    field.mustBe(
      'format',
      'a number or a percentage',
      /^\d+$/.test(field.text) ? 'A number takes no quotes.' : undefined,
    );
  }
});

const shareOfPods = all(countOrPercent, (field) => {
  if (/^\d+%$/.test(field.text) && Number.parseInt(field.text, 10) > 100) field.mustBe('range', 'at most 100%');
});

const isZero = (field: Field): boolean => field.number === 0 || /^0+%$/.test(field.text);

function rollsOnlyUnless(type: string): Check {
  return (strategy) => {
    if (strategy.get('type').text === type) forbid(strategy.get('rollingUpdate'), `when the type is ${type}`);
  };
}

const COUNTS = { replicas: notNegative, minReadySeconds: notNegative, revisionHistoryLimit: notNegative };
const keepsPods = all(selectsOwnPods, runsForever);
const DEFAULT_PROGRESS_SECONDS = 600;

const progressFits: Check = (spec) => {
  const [deadline, ready] = [spec.get('progressDeadlineSeconds'), spec.get('minReadySeconds')];
  if ((deadline.number ?? DEFAULT_PROGRESS_SECONDS) > (ready.number ?? 0)) return;
  if (deadline.isSet) deadline.mustBe('range', 'above minReadySeconds');
  else ready.mustBe('range', `below progressDeadlineSeconds, which is ${DEFAULT_PROGRESS_SECONDS} by default`);
};

const daemonRollout = fields({ maxUnavailable: shareOfPods, maxSurge: shareOfPods }, (update) => {
  const [surge, unavailable] = [update.get('maxSurge'), update.get('maxUnavailable')];
  const surges = surge.isSet && !isZero(surge);
  if (surges && !isZero(unavailable)) surge.report('conflict', 'needs a maxUnavailable of 0');
  if (!surges && isZero(unavailable)) unavailable.report('conflict', 'cannot be 0 when maxSurge is 0');
});

export const WORKLOAD_RULES: Readonly<Record<string, Check>> = {
  'apps.v1.Deployment': required('spec'),
  'apps.v1.DeploymentSpec': fields(COUNTS, keepsPods, progressFits),
  'apps.v1.DeploymentStrategy': rollsOnlyUnless('Recreate'),
  'apps.v1.RollingUpdateDeployment': fields({ maxUnavailable: shareOfPods, maxSurge: countOrPercent }, (update) => {
    const unavailable = update.get('maxUnavailable');
    if (isZero(unavailable) && isZero(update.get('maxSurge')))
      unavailable.report('conflict', 'cannot be 0 when maxSurge is 0');
  }),
  'apps.v1.ReplicaSet': required('spec'),
  'apps.v1.ReplicaSetSpec': fields(COUNTS, required('template'), keepsPods),
  'apps.v1.DaemonSet': required('spec'),
  'apps.v1.DaemonSetSpec': fields(COUNTS, keepsPods),
  'apps.v1.DaemonSetUpdateStrategy': when(
    (strategy) => strategy.get('type').text !== 'OnDelete',
    fields({ rollingUpdate: daemonRollout }),
  ),
  'apps.v1.StatefulSet': required('spec'),
  'apps.v1.StatefulSetSpec': fields(
    { replicas: notNegative, minReadySeconds: notNegative, serviceName: dnsLabel },
    keepsPods,
  ),
  'apps.v1.StatefulSetUpdateStrategy': rollsOnlyUnless('OnDelete'),
  'apps.v1.RollingUpdateStatefulSetStrategy': fields({ partition: notNegative }),
  'apps.v1.StatefulSetOrdinals': fields({ start: notNegative }),
  'apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy': fields({
    whenDeleted: oneOf('Retain', 'Delete'),
    whenScaled: oneOf('Retain', 'Delete'),
  }),
  'core.v1.ReplicationControllerSpec': fields(COUNTS, runsForever, (spec) => {
    const template = spec.get('template', 'metadata');
    demand(spec.get('template'));
    matchPairs(spec.get('selector'), template, template.get('labels').byKey);
  }),
  'policy.v1.PodDisruptionBudgetSpec': fields(
    { minAvailable: shareOfPods, maxUnavailable: shareOfPods },
    atMostOne('minAvailable', 'maxUnavailable'),
  ),
};
