import { describe, expect, it } from 'vitest';
import { apply, containerOf, deployment, inline, object, podOf, render } from '../support/engine.js';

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

  const GATEWAY_API = 'gateway.networking.k8s.io/v1';
  const inNamespace = (namespace, rest = {}) => ({ ...rest, metadata: { namespace } });
  const route = (namespace, ...parentRefs) =>
    object('HTTPRoute', 'r', inNamespace(namespace, { spec: { parentRefs } }), GATEWAY_API);
  const gateway = (namespace) => object('Gateway', 'gw', inNamespace(namespace), GATEWAY_API);

  it('follows a reference once when a configuration names it too', async () => {
    const fieldSpecs = [{ kind: 'Rollout', path: 'spec/strategy/canary/stableService' }];
    const strategy = { canary: { stableService: 'web' } };
    const files = {
      './': { resources: ['app.yaml'], configurations: ['rollouts.yaml'], nameSuffix: '-canary' },
      'rollouts.yaml': { nameReference: [{ kind: 'Service', version: 'v1', fieldSpecs }] },
      'app.yaml': [object('Service', 'web'), object('Service', 'web-canary'), { ...rollout(), spec: { strategy } }],
    };
    expect((await render(files, aware)).of('Rollout').spec.strategy.canary.stableService).toBe('web-canary');
  });

  it('finds an object in the namespace that it was moved to, whatever began there', async () => {
    const files = {
      './': { resources: ['infra', 'app.yaml'] },
      'app.yaml': [route('shop', { name: 'gw', namespace: 'infra' }), object('ConfigMap', 'c', inNamespace('infra'))],
      'infra/': { resources: ['gw.yaml'], namespace: 'infra', namePrefix: 'p-' },
      'infra/gw.yaml': gateway(undefined),
    };
    expect((await render(files, aware)).of('HTTPRoute').spec.parentRefs).toEqual([
      { name: 'p-gw', namespace: 'infra' },
    ]);
  });

  it('keeps to its own branch when one base goes into two namespaces', async () => {
    const files = {
      './': { resources: ['a', 'b'] },
      'a/': { resources: ['../base'], namespace: 'a' },
      'b/': { resources: ['../base'], namespace: 'b' },
      'base/': { resources: ['app.yaml'] },
      'base/app.yaml': [gateway('app'), route('app', { name: 'gw', namespace: 'app' })],
    };
    const { objects } = await render(files, aware);
    expect(objects.flatMap(({ spec }) => spec?.parentRefs ?? []).map(({ namespace }) => namespace)).toEqual(['a', 'b']);
  });

  it('lets a cluster-wide object name a Secret that two namespaces have', async () => {
    const issuer = object(
      'ClusterIssuer',
      'i',
      { spec: { acme: { privateKeySecretRef: { name: 'key' } } } },
      'cert-manager.io/v1',
    );
    const secrets = ['a', 'b'].map((namespace) => object('Secret', 'key', inNamespace(namespace)));
    const { of } = await apply([issuer, ...secrets], { namePrefix: 'x-' }, aware);
    expect(of('ClusterIssuer').spec.acme.privateKeySecretRef).toEqual({ name: 'x-key' });
  });

  it('takes the group core for the group without a name', async () => {
    const objects = [route(undefined, { group: 'core', kind: 'Service', name: 's' }), object('Service', 's')];
    expect((await apply(objects, { namePrefix: 'x-' }, aware)).of('HTTPRoute').spec.parentRefs[0].name).toBe('x-s');
  });

  it("gives a list key that an item leaves out the CRD's default", async () => {
    const ports = {
      'x-kubernetes-list-map-keys': ['port', 'mode'],
      items: { properties: { mode: { default: 'plain' } } },
    };
    const versions = [{ name: 'v1', schema: { openAPIV3Schema: { properties: { ports } } } }];
    const crd = object('CustomResourceDefinition', 'c', {
      spec: { group: 'mq.example', names: { kind: 'Broker' }, versions },
    });
    const broker = (...items) => object('Broker', 'b', { ports: items }, 'mq.example/v1');
    const [plain, tls] = ['plain', 'tls'].map((mode) => ({ port: 1, mode }));
    const patches = [{ patch: inline(broker({ port: 1, open: true })) }];
    const { of, warnings } = await apply([crd, broker(plain, tls)], { patches }, aware);
    expect(of('Broker').ports).toEqual([{ ...plain, open: true }, tls]);
    expect(warnings).toEqual([]);
  });
});
