import { describe, expect, it } from 'vitest';
import { apply, containerOf, deployment, inline, object, podOf, refusal, render } from '../support/engine.js';

const RBAC = 'rbac.authorization.k8s.io/v1';
const repair = (...names) => ({ settings: { repair: names } });
const LOCAL = { metadata: { annotations: { 'config.kubernetes.io/local-config': 'true' } } };
const usesSecret = deployment('web', { envFrom: [{ secretRef: { name: 'db' } }] });
const secretOf = (workload) => containerOf(workload).envFrom[0].secretRef.name;

describe('reference-kinds', () => {
  const role = (apiGroup, resource, name) =>
    object('Role', 'r', { rules: [{ apiGroups: [apiGroup], resources: [resource], resourceNames: [name] }] }, RBAC);
  const nameIn = ({ of }) => of('Role').rules[0].resourceNames[0];

  it('keeps the hash of a ConfigMap out of a rule about leases', async () => {
    const build = (request?) =>
      apply([role('coordination.k8s.io', 'leases', 'lock')], { configMapGenerator: [{ name: 'lock' }] }, request);
    expect(nameIn(await build())).toMatch(/^lock-/);
    expect((await build()).warnings).toEqual([expect.stringMatching(/^fault: Role r gets the name of ConfigMap/)]);
    expect(nameIn(await build(repair('reference-kinds')))).toBe('lock');
  });

  it('gives a rule about secrets the hash of the Secret, not of the ConfigMap of that name', async () => {
    const generators = { configMapGenerator: [{ name: 'x' }], secretGenerator: [{ name: 'x' }] };
    const built = await apply([role('', 'secrets', 'x')], generators, repair('reference-kinds'));
    expect(nameIn(built)).toBe(built.of('Secret').metadata.name);
  });

  it.each([
    ['apps', 'deployments/scale', deployment('t')],
    ['networking.k8s.io', 'ingresses', object('Ingress', 't', {}, 'networking.k8s.io/v1')],
    ['*', 'networkpolicies', object('NetworkPolicy', 't', {}, 'networking.k8s.io/v1')],
    ['gateway.networking.k8s.io', 'gateways', object('Gateway', 't', {}, 'gateway.networking.k8s.io/v1')],
    ['', 'endpoints', object('Endpoints', 't')],
  ])('lets a rule about %s %s follow a rename', async (group, resource, target) => {
    const build = (request?) => apply([role(group, resource, 't'), target], { namePrefix: 'x-' }, request);
    expect(nameIn(await build())).toBe('t');
    expect((await build()).warnings).toEqual([expect.stringContaining('still refers to')]);
    expect(nameIn(await build(repair('reference-kinds')))).toBe('x-t');
  });

  it('leaves a user alone who is named like a service account', async () => {
    const subjects = [
      { kind: 'User', name: 'ci' },
      { kind: 'ServiceAccount', name: 'ci' },
    ];
    const objects = [object('RoleBinding', 'b', { subjects }, RBAC), object('ServiceAccount', 'ci')];
    const { of } = await apply(objects, { namePrefix: 'x-', namespace: 'n' }, repair('reference-kinds'));
    expect(of('RoleBinding').subjects).toEqual([subjects[0], { kind: 'ServiceAccount', name: 'x-ci', namespace: 'n' }]);
  });

  it('says nothing where the wrong kind gives the right name', async () => {
    const objects = [role('apps', 'deployments', 'web'), deployment('web'), object('ConfigMap', 'web')];
    expect((await apply(objects, { namePrefix: 'x-' })).warnings).toEqual([]);
  });
});

describe('reference-fields', () => {
  const ingress = (name) => object('Ingress', 'r', { spec: { ingressClassName: name } }, 'networking.k8s.io/v1');
  const replicaSet = (name) => ({ ...deployment('r', {}, { serviceAccountName: name }), kind: 'ReplicaSet' });
  it.each([
    [(name) => deployment('r', {}, { volumes: [{ csi: { nodePublishSecretRef: { name } } }] }), object('Secret', 't')],
    [(name) => deployment('r', {}, { runtimeClassName: name }), object('RuntimeClass', 't', {}, 'node.k8s.io/v1')],
    [
      (name) => deployment('r', {}, { resourceClaims: [{ name: 't', resourceClaimTemplateName: name }] }),
      object('ResourceClaimTemplate', 't', {}, 'resource.k8s.io/v1'),
    ],
    [ingress, object('IngressClass', 't', {}, 'networking.k8s.io/v1')],
    [replicaSet, object('ServiceAccount', 't')],
  ])('follows case %#, and warns while it is off', async (referrer, target) => {
    const build = (request?) => apply([referrer('t'), target], { namePrefix: 'x-' }, request);
    const { kind } = referrer('t');
    const [off, on] = [await build(), await build(repair('reference-fields'))];
    expect(off.of(kind).spec).toEqual(referrer('t').spec);
    expect(off.warnings).toEqual([expect.stringContaining(`still refers to ${target.kind} t, which is now`)]);
    expect(on.of(kind).spec).toEqual(referrer('x-t').spec);
    expect(on.warnings).toEqual([]);
  });

  it('moves the namespace that stands beside a name', async () => {
    const volume = object('PersistentVolume', 'v', {
      spec: { csi: { nodeStageSecretRef: { name: 's', namespace: 'a' } } },
    });
    const secret = object('Secret', 's', { metadata: { namespace: 'a' } });
    const { of } = await apply([volume, secret], { namespace: 'b' }, repair('reference-fields'));
    expect(of('PersistentVolume').spec.csi.nodeStageSecretRef).toEqual({ name: 's', namespace: 'b' });
  });

  it('passes over a field of an unexpected shape', async () => {
    const odd = deployment('r', {}, { volumes: [{ csi: 't', azureFile: [['t']] }], runtimeClassName: { a: 't' } });
    const { of } = await apply([odd, object('Secret', 't')], { namePrefix: 'x-' }, repair('all'));
    expect(podOf(of('Deployment'))).toEqual(podOf(odd));
  });
});

describe('a base that is included twice', () => {
  const twice = (base, copy) => ({
    './': { resources: ['base', 'copy'] },
    'copy/': { resources: ['../base'], ...copy },
    'base/': { resources: ['app.yaml'], ...base },
    'base/app.yaml': [usesSecret, object('Secret', 'db')],
  });
  const secrets = ({ objects }) =>
    objects.filter(({ spec }) => spec).map((one) => `${one.metadata.name} ${secretOf(one)}`);

  it('keeps each reference in its own branch, where kustomize finds it ambiguous', async () => {
    const rename = (kind, value) => ({
      target: { kind },
      patch: inline([{ op: 'replace', path: '/metadata/name', value }]),
    });
    const files = twice({ namespace: 'n' }, { patches: [rename('Secret', 'db2'), rename('Deployment', 'web2')] });
    expect(secrets(await render(files))).toEqual(['web db', 'web2 db2']);
  });

  it('needs reference-branches where kustomize takes the renamed copy', async () => {
    const files = twice({}, { namePrefix: 'x-' });
    const off = await render(files);
    expect(secrets(off)).toEqual(['web x-db', 'x-web x-db']);
    expect(off.warnings).toEqual([expect.stringContaining('not to the nearer Secret db')]);
    expect(secrets(await render(files, repair('reference-branches')))).toEqual(['web db', 'x-web x-db']);
  });

  it('is an error where two bases each have an object of that name', async () => {
    const generating = (value) => ({
      secretGenerator: [{ name: 'db', literals: [`a=${value}`] }],
      namePrefix: `${value}-`,
    });
    const files = {
      './': { resources: ['a', 'b', 'app.yaml'], namePrefix: 'x-' },
      'a/': generating('a'),
      'b/': generating('b'),
      'app.yaml': usesSecret,
    };
    expect(await refusal(render(files))).toContain('could be any of');
  });
});

describe('a local placeholder', () => {
  const over = (base, top) =>
    render({
      './': { resources: ['base'], ...top },
      'base/': { resources: ['app.yaml'], ...base },
      'base/app.yaml': [usesSecret, object('Secret', 'db', LOCAL)],
    });

  it.each([
    [{}, { namespace: 'n', secretGenerator: [{ name: 'db' }] }],
    [{}, { namePrefix: 'x-', secretGenerator: [{ name: 'db' }] }],
    [{ namePrefix: 'x-' }, { secretGenerator: [{ name: 'x-db' }] }],
  ])('gives way to the real object of its name, %#', async (base, top) => {
    const { of } = await over(base, top);
    expect(secretOf(of('Deployment'))).toBe(of('Secret').metadata.name);
  });

  it('does not keep a subject from the service account that was moved to its namespace', async () => {
    const subjects = [{ kind: 'ServiceAccount', name: 'ci', namespace: 'n' }];
    const { of } = await render({
      './': { resources: ['base', 'local.yaml'] },
      'local.yaml': object('Secret', 'x-db', { metadata: { ...LOCAL.metadata, namespace: 'n' } }),
      'base/': { resources: ['app.yaml'], namespace: 'n', namePrefix: 'x-', secretGenerator: [{ name: 'db' }] },
      'base/app.yaml': [object('ServiceAccount', 'ci'), object('ClusterRoleBinding', 'b', { subjects }, RBAC)],
    });
    expect(of('ClusterRoleBinding').subjects[0].name).toBe('x-ci');
  });

  it('still stands for an object that has another name in the end', async () => {
    const { of } = await over({ namePrefix: 'x-' }, { secretGenerator: [{ name: 'db' }] });
    expect(secretOf(of('Deployment'))).toBe('x-db');
  });
});

describe('what came after Kubernetes 1.21', () => {
  it('cluster-scopes keeps the namespace from an admission policy, whose binding still finds it', async () => {
    const version = 'admissionregistration.k8s.io/v1';
    const objects = [
      object('ValidatingAdmissionPolicy', 'p', {}, version),
      object('ValidatingAdmissionPolicyBinding', 'b', { spec: { policyName: 'p' } }, version),
    ];
    const build = (request?) => apply(objects, { namespace: 'n', namePrefix: 'x-' }, request);
    expect((await build()).objects.map(({ metadata }) => metadata.namespace)).toEqual(['n', 'n']);
    const { objects: repaired } = await build(repair('cluster-scopes'));
    expect(repaired.map(({ metadata }) => metadata)).toEqual([{ name: 'x-p' }, { name: 'x-b' }]);
    expect(repaired[1].spec.policyName).toBe('x-p');
  });

  it('merge-keys merges a newer list, and a warning says when items are lost without it', async () => {
    const gated = (...names) => deployment('web', {}, { schedulingGates: names.map((name) => ({ name })) });
    const build = (patch, request?) => apply([gated('a', 'b')], { patches: [{ patch: inline(patch) }] }, request);
    const gates = ({ objects }) => podOf(objects[0]).schedulingGates.map(({ name }) => name);
    expect(gates(await build(gated('a')))).toEqual(['a']);
    expect((await build(gated('a'))).warnings).toEqual([expect.stringContaining('replaces all of schedulingGates')]);
    expect((await build(gated('a', 'b', 'c'))).warnings).toEqual([]);
    expect(gates(await build(gated('a'), repair('merge-keys')))).toEqual(['a', 'b']);
  });

  it('image-fields reaches an image volume of a CronJob', async () => {
    const { spec } = deployment('j', {}, { volumes: [{ name: 'v', image: { reference: 'example.com/web:1' } }] });
    const job = object('CronJob', 'j', { spec: { jobTemplate: { spec } } }, 'batch/v1');
    const build = (newTag, request?) => apply([job], { images: [{ name: 'example.com/web', newTag }] }, request);
    const image = ({ objects }) => podOf(objects[0].spec.jobTemplate).volumes[0].image.reference;
    expect(image(await build('2'))).toBe('example.com/web:1');
    expect((await build('2')).warnings).toEqual([expect.stringContaining('images does not reach')]);
    expect((await build('1')).warnings).toEqual([]);
    expect(image(await build('2', repair('image-fields')))).toBe('example.com/web:2');
  });
});
