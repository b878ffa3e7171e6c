/** A container's requests and limits. */
import { all, type Check, each, fields, formed } from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import { QUALIFIED_NAME } from '../../values/forms.js';
import { amountOf, notNegativeAmount } from '../../values/quantity.js';

const isExtended = (name: string): boolean => name.includes('/') && !name.includes('kubernetes.io/');

export const resourceNames = each((field) => {
  const name = String(field.key);
  if (name.includes('/') ? !QUALIFIED_NAME.test(name) : !/^(cpu|memory|ephemeral-storage|hugepages-.+)$/.test(name)) {
    field.report(
      'resources',
      'is not a resource',
      'Use cpu, memory, ephemeral-storage, or a name such as example.com/gpu.',
    );
  }
});

const wholeIfExtended: Check = (field) => {
  if (isExtended(String(field.key)) && !Number.isInteger(amountOf(field) ?? 0))
    field.mustBe('resources', 'a whole number');
};

const resourceList = all(resourceNames, each(all(notNegativeAmount, wholeIfExtended)));

const requestsFitLimits: Check = (resources) => {
  const limits = resources.get('limits').byKey;
  for (const request of resources.get('requests').entries) {
    const limit = limits.get(request.key);
    const [asked, most] = [amountOf(request), limit && amountOf(limit)];
    const mustEqual = isExtended(request.key) || request.key.startsWith('hugepages-');
    if (!limit && mustEqual) request.report('resources', 'needs a limit of the same amount');
    if (!limit || asked === undefined || most === undefined) continue;
    // Kubernetes rounds both up to thousandths.
    if (Math.ceil(asked * 1000 - 1e-6) > Math.ceil(most * 1000 - 1e-6)) blameLater(request, limit);
    else if (mustEqual && asked !== most) request.mustBe('resources', `the same as the limit ${limit.shown}`);
  }
};

/** Of two values that clash, the one that a patch wrote is the likelier cause. */
function blameLater(request: Field, limit: Field): void {
  const own = request.root.node?.source;
  if (request.node?.source === own && limit.node?.source !== own)
    limit.mustBe('resources', `at least the request ${request.shown}`);
  else request.mustBe('resources', `at most the limit ${limit.shown}`);
}

const BYTE_UNITS = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1000 ** power, 1024 ** power]);

const divisorIsUnit: Check = (selector) => {
  const divisor = selector.get('divisor');
  const isCpu = selector.get('resource').text.endsWith('.cpu');
  const amount = amountOf(divisor);
  if (amount && !(isCpu ? [0.001, 1] : BYTE_UNITS).includes(amount))
    divisor.mustBe('quantity', isCpu ? '1 or 1m' : 'one unit, such as 1Mi');
};

export const RESOURCE_RULES: Readonly<Record<string, Check>> = {
  'core.v1.ResourceFieldSelector': fields(
    {
      resource: formed('enum', {
        test: (text) => /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/.test(text),
        expected: 'a resource such as limits.cpu or requests.memory',
      }),
    },
    divisorIsUnit,
  ),
  'core.v1.ResourceRequirements': fields({ limits: resourceList, requests: resourceList }, requestsFitLimits),
};
