import {
  atLeastOne,
  type Check,
  demand,
  fields,
  forbid,
  formed,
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

const spec = fields(
  { minReplicas: positive, maxReplicas: positive, targetCPUUtilizationPercentage: positive },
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

function targetHas(...keys: string[]): Check {
  return fields({ target: atLeastOne(...keys) });
}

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
  'autoscaling.v2.ResourceMetricSource': targetHas('averageUtilization', 'averageValue'),
  'autoscaling.v2.ContainerResourceMetricSource': targetHas('averageUtilization', 'averageValue'),
  'autoscaling.v2.PodsMetricSource': targetHas('averageValue'),
  'autoscaling.v2.ObjectMetricSource': targetHas('value', 'averageValue'),
  'autoscaling.v2.ExternalMetricSource': targetHas('value', 'averageValue'),
  'autoscaling.v2.HPAScalingRules': fields({
    stabilizationWindowSeconds: range(0, 3600),
    selectPolicy: oneOf('Max', 'Min', 'Disabled'),
  }),
  'autoscaling.v2.HPAScalingPolicy': fields({
    type: oneOf('Pods', 'Percent'),
    value: positive,
    periodSeconds: range(1, 1800),
  }),
};
