/** What shares out a cluster: quotas, limit ranges and priorities. */
import { all, atLeastOne, type Check, each, fields, oneOf, range, uniqueBy, when } from '../../values/checks.js';
import { QUALIFIED_NAME } from '../../values/forms.js';
import { amountOf, notNegativeAmount } from '../../values/quantity.js';
import { resourceNames } from './resources.js';

const QUOTA_NAME =
  /\/|^(?:(?:limits\.|requests\.)?(?:cpu|memory|ephemeral-storage)|(?:requests\.)?(?:storage|hugepages-.+)|pods|services(?:\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$/;

const quotaName: Check = (field) => {
  const name = String(field.key);
  if (!QUOTA_NAME.test(name) || !QUALIFIED_NAME.test(name))
    field.report('resources', 'is not a resource that a quota can limit');
};

const RISING = ['min', 'defaultRequest', 'default', 'max'];

const boundsRise: Check = (item) => {
  const bounds = RISING.map((key) => item.get(key).byKey);
  for (const [index, lower] of bounds.entries()) {
    for (const amount of lower.values()) {
      const above = bounds.slice(index + 1).flatMap((upper) => upper.get(amount.key) ?? []);
      const passed = above.find((bound) => (amountOf(bound) ?? Infinity) < (amountOf(amount) ?? -Infinity));
      if (passed) amount.mustBe('resources', `at most the ${passed.parent?.key} ${passed.shown}`);
    }
  }
};

export const QUOTA_RULES: Readonly<Record<string, Check>> = {
  'core.v1.ResourceQuotaSpec': fields({ hard: each(all(notNegativeAmount, quotaName)) }),
  'core.v1.LimitRangeSpec': fields({ limits: uniqueBy('type') }),
  'core.v1.LimitRangeItem': fields(
    { type: when(({ text }) => !text.includes('/'), oneOf('Pod', 'Container', 'PersistentVolumeClaim')) },
    when((item) => item.get('type').text === 'PersistentVolumeClaim', atLeastOne('min', 'max')),
    when(
      (item) => /^(Pod|Container)$/.test(item.get('type').text),
      fields(Object.fromEntries(RISING.map((key) => [key, resourceNames]))),
    ),
    boundsRise,
  ),
  'scheduling.v1.PriorityClass': when(
    (object) => !object.get('metadata', 'name').text.startsWith('system-'),
    fields({ value: range(-(2 ** 31), 1e9) }),
  ),
};
