import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded, withFault } from '../../bench/accuracy/faults.js';
import { DEFINITION_RULES, NOT_ENFORCED } from '../../src/check/builtin/rules/index.js';
import { checkReport } from '../../src/check/one-build.js';
import { parseQuantity } from '../../src/check/values/quantity.js';
import { apiTable } from '../../src/kubernetes/api/table.js';
import { fromValue } from '../../src/yaml/json.js';
import { object } from '../support/engine.js';
import { changed, FAULTS, HARMLESS, SOUND } from './faults.js';
import { checkObjects, workload } from './support.js';

const crds = SOUND.filter(({ kind }) => kind === 'CustomResourceDefinition');

test('objects that a server accepts have no finding', async () => {
  expect(await checkObjects(SOUND)).toMatchObject({ findings: [], notChecked: [], objects: SOUND.length });
});

test.each(HARMLESS)('a server does not mind what the %s has at %s', async (kind, path, value) => {
  expect((await checkObjects([changed(kind, path, value)], { crds })).errors).toBe(0);
});

describe.each(Object.entries(FAULTS))('%s', (kind, faults) => {
  test.each(faults.map(([path, value, rule]) => [path, JSON.stringify(value)?.slice(0, 30), rule, value]))(
    '%s set to %s breaks the rule %s, and no other',
    async (path, _, rule, value) => {
      const { findings } = await checkObjects([changed(kind, path, value)], { crds });
      const errors = findings.filter(({ severity }) => severity === 'error');
      expect(new Set(errors.map((error) => error.rule))).toEqual(new Set([rule]));
    },
  );
});

test('each rule is about a definition or a field that the schemas have', () => {
  const { definitions } = apiTable();
  expect(Object.keys(DEFINITION_RULES).filter((name) => !definitions[name])).toEqual([]);
  const split = [...NOT_ENFORCED].map((path) => path.split(/\.(?=\w+$)/));
  expect(split.filter(([name, key]) => !definitions[name]?.[key])).toEqual([]);
});

test('no broken object or definition makes the check itself fail', () => {
  const widget = fromValue(SOUND.find(({ kind }) => kind === 'Widget'));
  const random = seeded(1);
  for (let round = 0; round < 1500; round++) {
    const sound = round % 3 ? SOUND[random(SOUND.length)] : crds[0];
    const { json } = withFault(JSON.stringify(sound), random) ?? { json: '{}' };
    const objects = [{ doc: fromValue(JSON.parse(json)) }, { doc: widget }];
    expect(checkReport('.', objects, { crds }).objects).toBe(2);
  }
});

test('a quantity in thousandths is the same amount as its decimal', () => {
  const property = fc.property(
    fc.nat(10 ** 6),
    (count) => parseQuantity(`${count}m`) === parseQuantity(String(count / 1000)),
  );
  fc.assert(property, { seed: 1 });
  expect(['1Ki', '1k', '1e3', '1E', '1K', '1 Mi', ''].map(parseQuantity)).toEqual([
    1024,
    1000,
    1000,
    1e18,
    undefined,
    undefined,
    undefined,
  ]);
});

describe('Kubernetes versions', () => {
  const rulesAt = async (one, kubeVersion) => (await checkObjects([one], { kubeVersion })).rules;

  test('an API is first deprecated, then removed', async () => {
    const old = object('PodDisruptionBudget', 'web', {}, 'policy/v1beta1');
    expect(await rulesAt(old, '1.20')).toEqual([]);
    expect(await rulesAt(old, 'v1.24.3-eks-1')).toEqual(['deprecated-api']);
    expect((await checkObjects([old], { kubeVersion: '1.25+' })).text).toContain(
      'removed in Kubernetes 1.25 [removed-api]\n  Use policy/v1.',
    );
  });

  test('a field or a kind is unknown before the version that brought it', async () => {
    const recent = workload('web', {}, { hostnameOverride: 'web' });
    expect(await rulesAt(recent, '1.33')).toEqual(['unknown-field']);
    expect(await rulesAt(recent, '1.34.1')).toEqual([]);
    expect(await rulesAt(object('ServiceCIDR', 'more', {}, 'networking.k8s.io/v1'), '1.32')).toEqual(['unknown-api']);
  });

  test('a rule changes with the version that changed it', async () => {
    const restarting = workload('web', { restartPolicy: 'Never' });
    expect([await rulesAt(restarting, '1.33'), await rulesAt(restarting, '1.34')]).toEqual([['restart-policy'], []]);
  });

  test('a cluster newer than the schemas may have more fields and kinds, but no misspelt ones', async () => {
    expect(await rulesAt(workload('web', { quantumMode: true }), '1.99')).toEqual(['newer-field']);
    expect(await rulesAt(workload('web', { resouces: {} }), '1.99')).toEqual(['unknown-field']);
    expect(await rulesAt(object('Swarm', 'a', {}, 'apps/v1'), '1.99')).toEqual([]);
  });

  test('a version that is none is refused', async () => {
    await expect(rulesAt(workload('web'), 'latest')).rejects.toThrow('must look like 1.31');
  });
});

describe('what is not checked', () => {
  const withRule = (rule) =>
    changed('CustomResourceDefinition', 'spec/versions/0/schema/openAPIV3Schema/x-kubernetes-validations', [{ rule }]);
  const widget = SOUND.find(({ kind }) => kind === 'Widget');

  test('a kind without a schema is counted, and only its metadata is checked', async () => {
    const { notChecked, rules } = await checkObjects([
      widget,
      { ...widget, metadata: { name: 'b', labels: { a: 1 } } },
    ]);
    expect(notChecked).toEqual([{ what: 'example.com/v1 Widget', reason: 'there is no schema for it', count: 2 }]);
    expect(rules).toEqual(['type']);
  });

  test.each([
    "'É'.lowerAscii() == 'É' && 'é'.upperAscii() == 'é'",
    "url('HTTPS://Shop.example:443').getHost() == 'Shop.example:443' && url('https://a').getEscapedPath() == ''",
    "isURL('http://a:99999') && !isURL('shop.example')",
    "cidr('10.0.0.0/8').containsIP('10.1.2.3') && !cidr('::/64').containsIP('10.1.2.3') && !isIP('::ffff:10.1.2.3')",
    "sets.contains(['a', 'b'], ['a']) && !sets.intersects(['a'], ['b']) && ['a', 'b'].indexOf('b') == 1",
    "format.dns1123Label().validate('Web').hasValue() && !format.qualifiedName().validate('a/b').hasValue()",
  ])('%s holds, as in Kubernetes', async (rule) => {
    const outcome = (text) => checkObjects([widget], { crds: [withRule(text)] });
    expect(await outcome(rule)).toMatchObject({ rules: [], notChecked: [] });
    expect((await outcome(`!(${rule})`)).rules).toEqual(['cel']);
  });

  const digits = '[0,1,2,3,4,5,6,7,8,9]';
  const endless = `${[...'abcdefghijkl'].map((name) => `${digits}.all(${name}, `).join('')}true${')'.repeat(12)}`;
  test.each(['self.metadata.name.noSuchFunction()', endless])(
    'a rule that cannot be evaluated is counted',
    async (rule) => {
      const { notChecked, findings } = await checkObjects([widget], { crds: [withRule(rule)] });
      expect(findings).toEqual([]);
      expect(notChecked.map(({ what }) => what).join()).toContain(rule.slice(0, 30));
    },
  );
});
