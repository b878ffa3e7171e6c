import { describe, expect, it } from 'vitest';
import {
  apply,
  containerOf,
  deployment,
  inline,
  object,
  podOf,
  refusal,
  render,
  replace,
  withSettings,
} from '../support/engine.js';

describe('settings', () => {
  const quoted = (top, base, request) =>
    render(
      {
        './': { resources: ['base'], ...top },
        'base/': { configMapGenerator: [{ name: 'c', envs: ['e'] }], ...base },
        'base/e': 'A="x"',
      },
      request,
    ).then(({ objects }) => objects[0].data.A === '"x"');
  const [literal, unquote] = [{ 'env-files': 'literal' }, { 'env-files': 'unquote' }];

  it('go from the variable, over annotations from the top down, to the flag', async () => {
    expect(await quoted({}, {}, { defaults: literal })).toBe(true);
    expect(await quoted(withSettings(unquote), {}, { defaults: literal })).toBe(false);
    expect(await quoted(withSettings(unquote), withSettings(literal))).toBe(true);
    expect(await quoted({}, withSettings(literal), { settings: unquote })).toBe(false);
  });

  it('win over the defaults of compat', async () => {
    expect(await quoted(withSettings({ compat: true }), {})).toBe(true);
    expect(await quoted(withSettings({ compat: true }), withSettings(unquote))).toBe(false);
  });

  it.each([
    [{ 'name-traking': 'off' }, 'Did you mean kustard/name-tracking?'],
    [{ strict: 'maybe' }, 'must be true or false'],
    [{ 'enable-helm': true }, 'only the operator can set enable-helm'],
  ])('refuse the annotation %j', async (settings, message) =>
    expect(await refusal(quoted(withSettings(settings), {}))).toContain(message),
  );
});

describe('strict', () => {
  it.each([
    { patches: [{ target: { name: 'shoop' }, patch: '[{"op": "remove", "path": "/x"}]' }] },
    { replacements: [replace({ name: 'shop' }, { name: 'shoop' }, 'x')] },
    { images: [{ name: 'shoop', newTag: '2' }] },
  ])('turns the warning for %j into an error', async (fields) => {
    const app = [deployment('shop', { image: 'shop' })];
    expect((await apply(app, fields)).warnings).toEqual([expect.stringMatching(/^no-match: .*shoop/)]);
    expect(await refusal(apply(app, fields, { settings: { strict: true } }))).toMatch(
      /^kustomization.yaml:\d+: .*Did you mean shop\?/s,
    );
  });

  it('holds for the target of an empty patch', async () => {
    const patches = [{ patch: '[]', target: { name: 'nobody' } }];
    expect(await refusal(apply([deployment('web')], { patches }, { settings: { strict: true } }))).toContain(
      'matches no',
    );
  });
});

describe('substitute', () => {
  const request = {
    settings: { substitute: true },
    variables: new Map(Object.entries({ N: '5', EMPTY: '', TRICK: 'a: [b]' })),
  };
  const value = async (text) =>
    (await apply(`kind: Widget\nmetadata: {name: w}\nv: ${text}\n`, {}, request)).objects[0].v;

  it.each([
    ['${N}', 5],
    ['"${N}"', '5'],
    ['v${N}.${M:=0}', 'v5.0'],
    ['${M:=true}', true],
    ['${EMPTY:=x}', 'x'],
    ['${EMPTY}', ''],
    ['${M:=${N}}', 5],
    [`'\${M:={"a": {}}}!'`, '{"a": {}}!'],
    ['${TRICK}', 'a: [b]'],
    ['$${N} $N $(N) ${a.b}', '${N} $N $(N) ${a.b}'],
  ])('makes %s into %j', async (text, expected) => expect(await value(text)).toBe(expected));

  it("refuses an unset variable, and cannot see the process's own", async () => {
    expect(await refusal(value('${PATH}'))).toContain('app.yaml:3: the variable PATH is not set');
  });

  it('fills kustomizations, patches and generators, before the hash', async () => {
    const fields = (n) => ({
      namespace: `ns${n}`,
      images: [{ name: 'example.com/web', newTag: `v${n}` }],
      configMapGenerator: [{ name: 'c', literals: [`n=${n}`] }],
      patches: [{ patch: inline(deployment('web', { args: [`--n=${n}`] })) }],
    });
    expect((await apply([deployment('web')], fields('${N}'), request)).objects).toEqual(
      (await apply([deployment('web')], fields(5))).objects,
    );
  });

  it('leaves an object that opts out, and patches to it', async () => {
    const patch = inline(object('ConfigMap', 'c', { data: { b: '${B}' } }));
    const { objects } = await apply(
      [object('ConfigMap', 'c', { ...withSettings({ substitute: false }), data: { a: '${A}' } })],
      { patches: [{ patch }] },
      request,
    );
    expect(objects[0].data).toEqual({ a: '${A}', b: '${B}' });
  });

  it('refuses a default without its closing brace', async () => {
    expect(await refusal(value('${M:=a'))).toContain('lacks its closing brace');
  });

  it('does not show what looks like a variable in a password', async () => {
    const secretGenerator = [{ name: 's', literals: ['password=a${hunter2}'] }];
    const message = await refusal(render({ './': { secretGenerator } }, request));
    expect(message).toContain('not set');
    expect(message).not.toContain('hunter2');
  });
});

describe('crd-aware', () => {
  const aware = { settings: { 'crd-aware': true } };
  const rollout = (...parts) => ({
    ...deployment('web', ...parts),
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Rollout',
  });

  it('treats a Rollout as a Deployment', async () => {
    const base = rollout({ envFrom: [{ secretRef: { name: 'data' } }] });
    base.spec.selector = { matchLabels: {} };
    const fields = {
      secretGenerator: [{ name: 'data', literals: ['a=b'] }],
      patches: [{ patch: inline(rollout({ args: ['x'] })) }],
      labels: [{ pairs: { a: 'b' }, includeSelectors: true }],
    };
    const web = (await apply([base], { ...fields, replicas: [{ name: 'web', count: 2 }] }, aware)).of('Rollout');
    expect(containerOf(web)).toMatchObject({ args: ['x'], envFrom: [{ secretRef: { name: 'data-k695gkmbtk' } }] });
    expect(web.spec).toMatchObject({ replicas: 2, selector: { matchLabels: { a: 'b' } } });
    expect(podOf((await apply([base], fields)).of('Rollout')).containers).toEqual(
      podOf(rollout({ args: ['x'] })).containers,
    );
  });

  it('gives a Rollout with a workloadRef no template', async () => {
    const referring = object(
      'Rollout',
      'r',
      { spec: { workloadRef: { kind: 'Deployment', name: 'web' } } },
      'argoproj.io/v1alpha1',
    );
    const { of } = await apply([referring, deployment('web')], { namePrefix: 'x-', commonLabels: { a: 'b' } }, aware);
    expect(of('Rollout').spec).toEqual({ workloadRef: { kind: 'Deployment', name: 'x-web' } });
  });

  it.each([
    [
      'gateway.networking.k8s.io/v1',
      'HTTPRoute',
      (ref) => ({ rules: [{ backendRefs: [ref] }] }),
      object('Service', 't'),
    ],
    [
      'gateway.networking.k8s.io/v1',
      'Gateway',
      (ref) => ({ listeners: [{ tls: { certificateRefs: [ref] } }] }),
      object('Secret', 't'),
    ],
    ['keda.sh/v1alpha1', 'ScaledObject', (ref) => ({ scaleTargetRef: ref }), deployment('t')],
    [
      'cert-manager.io/v1',
      'Certificate',
      (ref) => ({ issuerRef: ref }),
      object('Issuer', 't', {}, 'cert-manager.io/v1'),
    ],
    [
      'external-secrets.io/v1',
      'ExternalSecret',
      (ref) => ({ secretStoreRef: ref }),
      object('SecretStore', 't', {}, 'external-secrets.io/v1'),
    ],
  ])('follows the references of %s %s, by their kind and namespace', async (apiVersion, kind, spec, target) => {
    const renamed = async (ref) =>
      (await apply([object(kind, 'r', { spec: spec(ref) }, apiVersion), target], { namePrefix: 'x-' }, aware)).of(kind)
        .spec;
    expect(await renamed({ name: 't' })).toEqual(spec({ name: 'x-t' }));
    for (const other of [{ kind: 'Other' }, { namespace: 'other' }])
      expect(await renamed({ name: 't', ...other })).toEqual(spec({ name: 't', ...other }));
  });

  it('merges lists by the map keys of a CRD in the build', async () => {
    const schema = { openAPIV3Schema: { properties: { queues: { 'x-kubernetes-list-map-keys': ['id'] } } } };
    const crd = object('CustomResourceDefinition', 'c', {
      spec: { group: 'mq.example', names: { kind: 'Broker' }, versions: [{ name: 'v1', schema }] },
    });
    const broker = (...queues) => object('Broker', 'b', { queues }, 'mq.example/v1');
    const { of } = await apply(
      [crd, broker({ id: 'a', size: 1 }, { id: 'b' })],
      { patches: [{ patch: inline(broker({ id: 'a', durable: true })) }] },
      aware,
    );
    expect(of('Broker').queues).toEqual([{ id: 'a', size: 1, durable: true }, { id: 'b' }]);
  });

  it('knows a CRD that comes after the base with the patch', async () => {
    const schema = { openAPIV3Schema: { properties: { queues: { 'x-kubernetes-list-map-keys': ['id'] } } } };
    const spec = { group: 'mq.example', names: { kind: 'Broker' }, versions: [{ name: 'v1', schema }] };
    const broker = (id) => object('Broker', 'b', { queues: [{ id }] }, 'mq.example/v1');
    const files = {
      './': { resources: ['base', 'crd.yaml'] },
      'crd.yaml': object('CustomResourceDefinition', 'c', { spec }),
      'base/': { resources: ['b.yaml'], patches: [{ patch: inline(broker('new')) }] },
      'base/b.yaml': broker('old'),
    };
    expect((await render(files, aware)).of('Broker').queues).toEqual([{ id: 'new' }, { id: 'old' }]);
  });

  it.each([
    ['gateway.networking.k8s.io/v1', 'Gateway', (listeners) => ({ listeners })],
    ['keda.sh/v1alpha1', 'ScaledJob', (containers) => ({ jobTargetRef: { template: { spec: { containers } } } })],
  ])('merges the named items of a %s %s without its CRD', async (apiVersion, kind, specOf) => {
    const holding = (...items) => object(kind, 'x', { spec: specOf(items) }, apiVersion);
    const patches = [{ patch: inline(holding({ name: 'a', more: 2 })) }];
    const { objects } = await apply([holding({ name: 'a', some: 1 }, { name: 'b' })], { patches }, aware);
    expect(objects).toEqual([holding({ name: 'a', some: 1, more: 2 }, { name: 'b' })]);
  });

  it('tells the kind of a reference by the field beside it', async () => {
    const templates = [{ templateName: 'check' }, { templateName: 'check', clusterScope: true }];
    const caProvider = { type: 'ConfigMap', name: 'ca' };
    const { of } = await apply(
      [
        object('Rollout', 'r', { spec: { strategy: { canary: { analysis: { templates } } } } }, 'argoproj.io/v1alpha1'),
        object('AnalysisTemplate', 'check', {}, 'argoproj.io/v1alpha1'),
        object('SecretStore', 's', { spec: { provider: { vault: { caProvider } } } }, 'external-secrets.io/v1'),
        object('ConfigMap', 'ca'),
      ],
      { namePrefix: 'x-' },
      aware,
    );
    expect(of('Rollout').spec.strategy.canary.analysis.templates).toEqual([{ templateName: 'x-check' }, templates[1]]);
    expect(of('SecretStore').spec.provider.vault.caProvider.name).toBe('x-ca');
  });
});
