import {
  atLeastOne,
  type Check,
  demand,
  exactlyOne,
  fields,
  forbid,
  formed,
  notEmpty,
  oneOf,
  positive,
  range,
  required,
} from '../../values/checks.js';
import { PATH_SEGMENT } from '../../values/forms.js';
import { aboveZero } from '../../values/quantity.js';

const SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
};

/** From this version on, a server wants to know the group of what is scaled. */
const TARGET_NEEDS_GROUP = 34;

const scaleTargetRef: Check = (target) => {
  const apiVersion = target.get('apiVersion');
  if (target.subject.minor < TARGET_NEEDS_GROUP || target.get('kind').text === 'ReplicationController') return;
  if (!apiVersion.isSet) demand(apiVersion);
  else if (apiVersion.isText && !apiVersion.text.includes('/'))
    apiVersion.mustBe('format', 'a group and a version, such as apps/v1');
};

const spec = fields(
  { scaleTargetRef, minReplicas: positive, maxReplicas: positive, targetCPUUtilizationPercentage: positive },
  (map) => {
    const [least, most] = [map.get('minReplicas'), map.get('maxReplicas')];
    if ((least.number ?? 0) > (most.number ?? Infinity))
      most.mustBe('range', `at least minReplicas, which is ${least.shown}`);
  },
);

const metric = fields({ type: oneOf(...Object.keys(SOURCES)) }, (map) => {
  const type = map.get('type').text;
  if (!Object.hasOwn(SOURCES, type)) return;
  for (const [name, key] of Object.entries(SOURCES))
    (name === type ? demand : forbid)(map.get(key), `with the type ${type}`);
});

const targetHas = (check: Check): Check => fields({ target: check });

const reference = fields({ kind: formed('name', PATH_SEGMENT), name: formed('name', PATH_SEGMENT) });

export const AUTOSCALING_RULES: Readonly<Record<string, Check>> = {
  'autoscaling.v1.HorizontalPodAutoscaler': required('spec'),
  'autoscaling.v1.HorizontalPodAutoscalerSpec': spec,
  'autoscaling.v1.CrossVersionObjectReference': reference,
  'autoscaling.v2.HorizontalPodAutoscaler': required('spec'),
  'autoscaling.v2.HorizontalPodAutoscalerSpec': spec,
  'autoscaling.v2.CrossVersionObjectReference': reference,
  'autoscaling.v2.MetricSpec': metric,
  'autoscaling.v2.MetricTarget': fields({
    type: oneOf('Utilization', 'Value', 'AverageValue'),
    averageUtilization: positive,
    value: aboveZero,
    averageValue: aboveZero,
  }),
  'autoscaling.v2.ResourceMetricSource': targetHas(exactlyOne('averageUtilization', 'averageValue')),
  'autoscaling.v2.ContainerResourceMetricSource': targetHas(exactlyOne('averageUtilization', 'averageValue')),
  'autoscaling.v2.PodsMetricSource': targetHas(atLeastOne('averageValue')),
  'autoscaling.v2.ObjectMetricSource': targetHas(atLeastOne('value', 'averageValue')),
  'autoscaling.v2.ExternalMetricSource': targetHas(exactlyOne('value', 'averageValue')),
  'autoscaling.v2.HPAScalingRules': fields(
    {
      stabilizationWindowSeconds: range(0, 3600),
      selectPolicy: oneOf('Max', 'Min', 'Disabled'),
    },
    notEmpty('policies'),
  ),
  'autoscaling.v2.HPAScalingPolicy': fields({
    type: oneOf('Pods', 'Percent'),
    value: positive,
    periodSeconds: range(1, 1800),
  }),
};
