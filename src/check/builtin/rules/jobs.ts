import {
  type Check,
  demand,
  exactlyOne,
  fields,
  forbid,
  notEmpty,
  notNegative,
  required,
} from '../../values/checks.js';
import { KnownNames } from '../../values/known-names.js';
import { containersOf } from './pods.js';
import { schedule, timeZone } from './schedule.js';
import { selectsOwnPods } from './workloads.js';

const podsEnd: Check = (spec) => {
  const pod = spec.get('template', 'spec');
  const policy = pod.get('restartPolicy');
  if (pod.node?.kind !== 'map') return;
  if (!policy.isSet) policy.report('restart-policy', "is required in a Job's pod", 'Set it to Never or OnFailure.');
  else if (policy.text === 'Always') policy.mustBe('restart-policy', 'Never or OnFailure');
  else if (policy.text === 'OnFailure' && spec.get('podFailurePolicy').isSet)
    policy.mustBe('restart-policy', 'Never when there is a podFailurePolicy');
};

const failurePolicyFits: Check = (spec) => {
  const policy = spec.get('podFailurePolicy');
  if (!policy.isSet) return;
  const replacement = spec.get('podReplacementPolicy');
  if (replacement.text === 'TerminatingOrFailed')
    replacement.mustBe('conflict', 'Failed when there is a podFailurePolicy');
  const containers = KnownNames.of(containersOf(spec.get('template', 'spec')).map((one) => one.get('name')));
  for (const name of policy.get('rules').items.map((rule) => rule.get('onExitCodes', 'containerName')))
    if (name.text && !containers.has(name.text))
      name.mustBe('name', 'the name of a container of the pod', containers.hintFor(name));
};

const jobSpec = fields(
  {
    parallelism: notNegative,
    completions: notNegative,
    activeDeadlineSeconds: notNegative,
    backoffLimit: notNegative,
    backoffLimitPerIndex: notNegative,
    maxFailedIndexes: notNegative,
    ttlSecondsAfterFinished: notNegative,
  },
  podsEnd,
  failurePolicyFits,
  (spec) => {
    if (spec.get('completionMode').text !== 'Indexed') {
      for (const key of ['backoffLimitPerIndex', 'maxFailedIndexes', 'successPolicy'])
        forbid(spec.get(key), 'unless completionMode is Indexed');
    } else if (spec.get('parallelism').isSet) demand(spec.get('completions'), 'when completionMode is Indexed');
  },
);

/** Without manualSelector the server writes the selector, and a given one must agree with the pod's labels. */
const jobSelector: Check = (spec) => {
  const selector = spec.get('selector');
  if (spec.get('manualSelector').boolean) demand(selector, 'with manualSelector');
  else {
    for (const key of ['controller-uid', 'batch.kubernetes.io/controller-uid'])
      forbid(spec.get('template', 'metadata', 'labels', key), 'without manualSelector, as the server writes it');
  }
  if (selector.get('matchLabels').entries.length > 0) selectsOwnPods(spec);
};

export const JOB_RULES: Readonly<Record<string, Check>> = {
  'batch.v1.Job': fields({ spec: jobSelector }, required('spec')),
  'batch.v1.JobSpec': jobSpec,
  'batch.v1.PodFailurePolicyRule': exactlyOne('onExitCodes', 'onPodConditions'),
  'batch.v1.CronJob': required('spec'),
  'batch.v1.CronJobSpec': fields(
    {
      schedule,
      timeZone,
      startingDeadlineSeconds: notNegative,
      successfulJobsHistoryLimit: notNegative,
      failedJobsHistoryLimit: notNegative,
    },
    notEmpty('timeZone'),
  ),
  'batch.v1.JobTemplateSpec': fields(
    { spec: (spec) => forbid(spec.get('selector'), 'in a CronJob') },
    required('spec'),
  ),
};
