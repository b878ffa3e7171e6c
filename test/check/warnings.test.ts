import { describe, expect, test } from 'vitest';
import { object } from '../support/engine.js';
import { checkObjects, checkTree, workload } from './support.js';

const settings = (name = 'settings', metadata = {}) =>
  object('ConfigMap', name, { metadata, data: { LOG_LEVEL: 'info' } });
const reading = (name) => workload('web', { envFrom: [{ configMapRef: { name } }] });
const service = (selector, port = {}, name = 'front') =>
  object('Service', name, { spec: { selector, ports: [{ port: 80, ...port }] } });

describe('references', () => {
  test.each(['setings', 'settigns', 'settingz'])('%s nearly names a generated ConfigMap', async (name) => {
    const generated = { namePrefix: 'prod-', configMapGenerator: [{ name: 'settings' }] };
    expect((await checkObjects([reading(name)], {}, generated)).findings).toMatchObject([
      { rule: 'near-name', severity: 'warning', hint: 'Did you mean settings?' },
    ]);
  });

  test.each([
    ['settings', 'settings'],
    ['settings', 'cluster-info'],
    ['settings-1', 'settings-2'],
  ])('with a ConfigMap %s, a reference to %s is silent', async (present, wanted) => {
    expect((await checkObjects([settings(present), reading(wanted)])).rules).toEqual([]);
  });

  test('a name one short part off is near only if nothing uses the object', async () => {
    const [present, wanted] = [settings('shard-a'), reading('shard-b')];
    expect((await checkObjects([present, wanted])).rules).toEqual(['near-name']);
    const user = { ...reading('shard-a'), metadata: { name: 'other' } };
    expect((await checkObjects([present, wanted, user])).rules).toEqual([]);
  });

  test('a near name is found among hundreds of objects that nothing uses', async () => {
    const others = Array.from({ length: 300 }, (_, index) => object('ConfigMap', `dashboard-${index}`));
    const user = workload('web', { envFrom: [{ configMapRef: { name: 'setitngs' } }] });
    const { findings } = await checkObjects([...others, object('ConfigMap', 'settings'), user]);
    expect(findings).toMatchObject([{ rule: 'near-name', hint: 'Did you mean settings?' }]);
  });

  test('an object in another namespace is not near', async () => {
    const reader = { ...reading('setings'), metadata: { name: 'web', namespace: 'a' } };
    expect((await checkObjects([settings('settings', { namespace: 'b' }), reader])).rules).toEqual([]);
  });

  test('a field that does not follow a rename keeps the old name', async () => {
    const custom = object('Widget', 'a', { spec: { configMapRef: { name: 'settings' } } }, 'example.com/v1');
    const { findings } = await checkObjects([settings(), custom], {}, { namePrefix: 'prod-' });
    expect(findings).toMatchObject([{ rule: 'old-name', hint: expect.stringContaining('"prod-settings"') }]);
  });

  test('a key must be in the ConfigMap, unless it is optional', async () => {
    const asking = (more) =>
      workload('web', {
        env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key: 'LOGLEVEL', ...more } } }],
      });
    expect((await checkObjects([settings(), asking({})])).findings).toMatchObject([
      { rule: 'missing-key', hint: 'Did you mean LOG_LEVEL?' },
    ]);
    expect((await checkObjects([settings(), asking({ optional: true })])).rules).toEqual([]);
  });

  test("a volume's items must be keys of the Secret, unless that is empty", async () => {
    const mounting = workload(
      'web',
      {},
      { volumes: [{ name: 'a', secret: { secretName: 'tls', items: [{ key: 'ca', path: 'ca' }] } }] },
    );
    expect((await checkObjects([object('Secret', 'tls', { stringData: { key: 'x' } }), mounting])).rules).toEqual([
      'missing-key',
    ]);
    expect((await checkObjects([object('Secret', 'tls'), mounting])).rules).toEqual([]);
  });
});

describe('Services', () => {
  const web = workload(
    'web',
    { ports: [{ name: 'http', containerPort: 80 }] },
    {},
    { app: 'storefront', tier: 'front' },
  );

  test.each([
    ['a slip in a value', service({ app: 'storefrnt', tier: 'front' }), ['service-selector']],
    ['a slip in a key', service({ app: 'storefront', teir: 'front' }), ['service-selector']],
    [
      "a pair too many, and the workload's name",
      service({ app: 'storefront', env: 'prod' }, {}, 'web'),
      ['service-selector'],
    ],
    ['pods that are elsewhere', service({ app: 'database', tier: 'front' }), []],
    ['a label that a controller adds', service({ app: 'storefront', 'pod-template-hash': 'a' }, {}, 'web'), []],
    ['a named port', service({ app: 'storefront' }, { targetPort: 'http' }), []],
    ['a named port that is not there', service({ app: 'storefront' }, { targetPort: 'https' }), ['missing-port']],
  ])('with %s', async (_, one, rules) => {
    expect((await checkObjects([web, one])).rules).toEqual(rules);
  });

  test('a port that a shared base lacks is told once', async () => {
    const overlay = (name) => ({
      namePrefix: name,
      resources: ['../base'],
      labels: [{ pairs: { name }, includeSelectors: true }],
    });
    const base = {
      'base/': { resources: ['a.yaml'] },
      'base/a.yaml': [web, service({ app: 'storefront' }, { targetPort: 'https' })],
    };
    const { rules } = await checkTree({
      ...base,
      'a/': overlay('a'),
      'b/': overlay('b'),
      './': { resources: ['a', 'b'] },
    });
    expect(rules).toEqual(['missing-port']);
  });

  test('an Ingress and a probe name ports too', async () => {
    const ingress = object(
      'Ingress',
      'a',
      { spec: { defaultBackend: { service: { name: 'front', port: { number: 8080 } } } } },
      'networking.k8s.io/v1',
    );
    expect((await checkObjects([service({}), ingress])).rules).toEqual(['missing-port']);
    expect((await checkObjects([workload('web', { livenessProbe: { httpGet: { port: 'http' } } })])).rules).toEqual([
      'missing-port',
    ]);
  });
});
