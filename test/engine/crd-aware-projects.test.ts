import { describe, expect, it } from 'vitest';
import { apply, deployment, inline, object, podOf, refusal, render, withSettings } from '../support/engine.js';

const aware = { settings: { 'crd-aware': true } };
const GATEWAY = 'gateway.networking.k8s.io/v1';
const ISTIO = 'networking.istio.io/v1';
const MONITORING = 'monitoring.coreos.com/v1';

const typed = (type: string, name: string, rest = {}) => object(type.split(' ')[1], name, rest, type.split(' ')[0]);
/** A value below a dotted path, in which `[]` makes a list. */
const at = (path: string, value) =>
  path
    .split('.')
    .reduceRight((inner, key) => (key.endsWith('[]') ? { [key.slice(0, -2)]: [inner] } : { [key]: inner }), value);
const named =
  (more = {}) =>
  (name) => ({ name, ...more });
const alone = (name) => name;
const keyed = named({ key: 'k' });
const plugin = (key) => (name) => ({ 'argoproj-labs/gatewayAPI': at(key, name) });

describe.each([
  [`${GATEWAY} Gateway`, 'tls.backend.clientCertificateRef', named(), 'v1 Secret'],
  [
    `${GATEWAY} Gateway`,
    'tls.frontend.perPort[].tls.validation.caCertificateRefs[]',
    named({ group: '', kind: 'ConfigMap' }),
    'v1 ConfigMap',
  ],
  [`${GATEWAY} ListenerSet`, 'parentRef', named(), `${GATEWAY} Gateway`],
  [
    `${GATEWAY} HTTPRoute`,
    'rules[].filters[].extensionRef',
    named({ group: 'traefik.io', kind: 'Middleware' }),
    'traefik.io/v1alpha1 Middleware',
  ],
  [
    'argoproj.io/v1alpha1 Rollout',
    'strategy.canary.trafficRouting.plugins',
    plugin('httpRoute'),
    `${GATEWAY} HTTPRoute`,
  ],
  [
    'argoproj.io/v1alpha1 Rollout',
    'strategy.canary.trafficRouting.plugins',
    plugin('grpcRoutes[].name'),
    `${GATEWAY} GRPCRoute`,
  ],
  ['argoproj.io/v1alpha1 AnalysisTemplate', 'templates[].templateName', alone, 'argoproj.io/v1alpha1 AnalysisTemplate'],
  [
    'autoscaling/v2 HorizontalPodAutoscaler',
    'scaleTargetRef',
    named({ kind: 'Rollout' }),
    'argoproj.io/v1alpha1 Rollout',
  ],
  ['cert-manager.io/v1 Issuer', 'acme.solvers[].dns01.akamai.clientTokenSecretRef', keyed, 'v1 Secret'],
  ['cert-manager.io/v1 Issuer', 'vault.auth.kubernetes.serviceAccountRef', named(), 'v1 ServiceAccount'],
  ['external-secrets.io/v1 SecretStore', 'provider.doppler.auth.secretRef.dopplerToken', keyed, 'v1 Secret'],
  [
    'external-secrets.io/v1 SecretStore',
    'provider.conjur.caProvider',
    named({ type: 'ConfigMap', key: 'k' }),
    'v1 ConfigMap',
  ],
  ['helm.toolkit.fluxcd.io/v2 HelmRelease', 'valuesFrom[]', named({ kind: 'Secret' }), 'v1 Secret'],
  [
    'kustomize.toolkit.fluxcd.io/v1 Kustomization',
    'sourceRef',
    named({ kind: 'OCIRepository' }),
    'source.toolkit.fluxcd.io/v1 OCIRepository',
  ],
  [
    'autoscaling.k8s.io/v1 VerticalPodAutoscaler',
    'targetRef',
    named({ apiVersion: 'apps/v1', kind: 'DaemonSet' }),
    'apps/v1 DaemonSet',
  ],
  ['route.openshift.io/v1 Route', 'alternateBackends[]', named(), 'v1 Service'],
  ['traefik.io/v1alpha1 IngressRoute', 'routes[].middlewares[]', named(), 'traefik.io/v1alpha1 Middleware'],
  [
    'traefik.io/v1alpha1 IngressRoute',
    'routes[].services[]',
    named({ kind: 'TraefikService' }),
    'traefik.io/v1alpha1 TraefikService',
  ],
  [`${ISTIO} VirtualService`, 'gateways[]', alone, `${ISTIO} Gateway`],
  [
    `${ISTIO} VirtualService`,
    'http[].route[].destination.host',
    (name) => `${name}.default.svc.cluster.local`,
    'v1 Service',
  ],
  [`${MONITORING} ServiceMonitor`, 'endpoints[].basicAuth.password', keyed, 'v1 Secret'],
  [`${MONITORING} ServiceMonitor`, 'endpoints[].tlsConfig.ca.configMap', keyed, 'v1 ConfigMap'],
  [`${MONITORING} Prometheus`, 'volumes[].configMap', named(), 'v1 ConfigMap'],
  ['flagger.app/v1beta1 Canary', 'targetRef', named({ kind: 'Deployment' }), 'apps/v1 Deployment'],
  ['serving.knative.dev/v1 Service', 'template.spec.containers[].envFrom[].configMapRef', named(), 'v1 ConfigMap'],
  [
    'eventing.knative.dev/v1 Trigger',
    'subscriber.ref',
    named({ apiVersion: 'serving.knative.dev/v1', kind: 'Service' }),
    'serving.knative.dev/v1 Service',
  ],
  ['postgresql.cnpg.io/v1 Cluster', 'bootstrap.initdb.secret', named(), 'v1 Secret'],
  ['postgresql.cnpg.io/v1 Pooler', 'cluster', named(), 'postgresql.cnpg.io/v1 Cluster'],
  ['cloud.google.com/v1 BackendConfig', 'cdn.signedUrlKeys[].secretName', alone, 'v1 Secret'],
  [
    'example.com/v1 Trainer',
    'workers[].template.spec',
    (name) => ({ containers: [{ image: 'i' }], serviceAccountName: name }),
    'v1 ServiceAccount',
  ],
])('%s %s', (type, path, reference, targetType) => {
  const spec = (name) => at(path, reference(name));
  const build = async (target, request?) => {
    const built = await apply([typed(type, 'r', { spec: spec('t') }), target], { namePrefix: 'x-' }, request);
    return { ...built, spec: built.of(type.split(' ')[1], 'x-r').spec };
  };

  it(`follows a ${targetType} under crd-aware, and is warned of without`, async () => {
    expect(await build(typed(targetType, 't'), aware)).toMatchObject({ spec: spec('x-t'), warnings: [] });
    expect(await build(typed(targetType, 't'))).toMatchObject({
      spec: spec('t'),
      warnings: [expect.stringMatching(/^fault: .* still refers to .* t, which is now .* x-t$|default\/t, which/)],
    });
  });

  it('follows no object of another kind or namespace', async () => {
    for (const other of [typed('v1 LimitRange', 't'), typed(targetType, 't', { metadata: { namespace: 'far' } })]) {
      expect((await build(other, aware)).spec).toEqual(spec('t'));
    }
  });
});

describe('references within a text', () => {
  const annotated = (type, key, value) => typed(type, 'r', { metadata: { annotations: { [key]: value } } });

  it('inject-ca-from follows the name and the namespace, through two overlays', async () => {
    const key = 'cert-manager.io/inject-ca-from';
    const files = {
      './': { resources: ['base'], namespace: 'prod', namePrefix: 'b-' },
      'base/': { resources: ['app.yaml'], namePrefix: 'a-' },
      'base/app.yaml': [
        annotated('admissionregistration.k8s.io/v1 MutatingWebhookConfiguration', key, 'system/serving'),
        typed('cert-manager.io/v1 Certificate', 'serving', { metadata: { namespace: 'system' } }),
      ],
    };
    expect((await render(files, aware)).of('MutatingWebhookConfiguration').metadata.annotations[key]).toBe(
      'prod/b-a-serving',
    );
  });

  it("each name in a Service's backend-config follows", async () => {
    const key = 'cloud.google.com/backend-config';
    const configs = ['a', 'b'].map((name) => typed('cloud.google.com/v1 BackendConfig', name));
    const service = annotated('v1 Service', key, '{"default": "a", "ports": {"a":"b", "81": "c"}}');
    const { of } = await apply([service, ...configs], { namePrefix: 'x-' }, aware);
    expect(of('Service').metadata.annotations[key]).toBe('{"default": "x-a", "ports": {"a":"x-b", "81": "c"}}');
  });
});

describe('the warning while crd-aware is off', () => {
  const route = typed('route.openshift.io/v1 Route', 'r', { spec: { to: { name: 'web' } } });

  it('is left out when configurations make the reference follow', async () => {
    const files = {
      './': { resources: ['app.yaml'], namePrefix: 'x-', configurations: ['route.yaml'] },
      'route.yaml': { nameReference: [{ kind: 'Service', fieldSpecs: [{ kind: 'Route', path: 'spec/to/name' }] }] },
      'app.yaml': [route, object('Service', 'web')],
    };
    expect((await render(files)).warnings).toEqual([]);
  });

  it('is left out when an object still has the name, which crd-aware then leaves too', async () => {
    const files = {
      './': { resources: ['copy', 'app.yaml'] },
      'app.yaml': [route, object('Service', 'web')],
      'copy/': { resources: ['s.yaml'], namePrefix: 'x-' },
      'copy/s.yaml': object('Service', 'web'),
    };
    expect((await render(files)).warnings).toEqual([]);
    expect((await render(files, aware)).of('Route').spec).toEqual(route.spec);
  });
});

describe('cluster-wide kinds', () => {
  const issuer = typed('cert-manager.io/v1 ClusterIssuer', 'ca', { spec: { ca: { secretName: 'root' } } });
  const crd = (scope) =>
    typed('apiextensions.k8s.io/v1 CustomResourceDefinition', 'c', {
      spec: { group: 'example.com', names: { kind: 'Zone' }, scope },
    });

  it.each([
    ['Cluster', undefined],
    ['Namespaced', 'n'],
  ])('a kind whose CRD, in a later base, says %s', async (scope, namespace) => {
    const files = {
      './': { resources: ['base', 'crd.yaml'] },
      'crd.yaml': crd(scope),
      'base/': { resources: ['z.yaml'], namespace: 'n', ...withSettings({ 'crd-aware': true }) },
      'base/z.yaml': typed('example.com/v1 Zone', 'z'),
    };
    expect((await render(files)).of('Zone').metadata.namespace).toBe(namespace);
  });

  it('are still found by a patch that was written for kustomize', async () => {
    const patch = inline({ ...issuer, metadata: { name: 'ca', namespace: 'n', labels: { a: 'b' } } });
    const files = {
      './': { resources: ['base'], patches: [{ patch }] },
      'base/': { resources: ['i.yaml'], namespace: 'n' },
      'base/i.yaml': issuer,
    };
    expect((await render(files, aware)).objects[0].metadata).toEqual({ name: 'ca', labels: { a: 'b' } });
  });

  it('collide when two namespaces include one', async () => {
    const files = {
      './': { resources: ['a', 'b'] },
      'a/': { resources: ['../base'], namespace: 'a' },
      'b/': { resources: ['../base'], namespace: 'b' },
      'base/': { resources: ['i.yaml'] },
      'base/i.yaml': issuer,
    };
    expect(await refusal(render(files, aware))).toContain('included twice');
  });

  it.each([
    ['cert-manager', true],
    ['shop', false],
  ])("a ClusterIssuer and another branch's Secret in %s", async (namespace, follows) => {
    const files = {
      './': { resources: ['i.yaml', 'other'] },
      'i.yaml': issuer,
      'other/': { namespace, secretGenerator: [{ name: 'root' }] },
    };
    const { of } = await render(files, aware);
    expect(of('ClusterIssuer').spec.ca.secretName).toBe(follows ? of('Secret').metadata.name : 'root');
  });
});

describe('a pod template in an unknown kind', () => {
  const workload = (...parts) => ({ ...deployment('web', ...parts), apiVersion: 'example.com/v1', kind: 'Fleet' });

  it("merges as a Deployment's", async () => {
    const patch = inline({ ...workload(), spec: at('template.spec.containers[]', { name: 'main', args: ['x'] }) });
    const { objects } = await apply([workload()], { patches: [{ patch }] }, aware);
    expect(podOf(objects[0])).toEqual(podOf(workload({ args: ['x'] })));
  });

  it('is replaced when its containers have no names', async () => {
    const [base, patch] = ['a', 'b'].map((image) => workload({ name: undefined, image }));
    const { objects } = await apply([base], { patches: [{ patch: inline(patch) }] }, aware);
    expect(podOf(objects[0]).containers).toEqual([{ image: 'b' }]);
  });
});
