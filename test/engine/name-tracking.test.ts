import { expect, test } from 'vitest';
import { apply, deployment, inline, object, podOf, render, replace } from '../support/engine.js';

const LOCAL = { annotations: { 'config.kubernetes.io/local-config': 'true' } };
const generating = (options?) => ({ secretGenerator: [{ name: 'db', literals: ['a=b'], options }] });
const thing = object('Thing', 't', { spec: { a: 'x' } });
const intoThing = { replacements: [replace({ kind: 'Secret', name: 'db' }, { kind: 'Thing' }, 'spec.a')] };

test("a local generator's name stays plain", async () => {
  expect((await apply([thing], { ...generating(LOCAL), ...intoThing })).objects[0].spec.a).toBe('db');
});

test('a field that refers to another kind keeps the plain name, and follows that kind', async () => {
  const into = (kind, path) => replace({ kind: 'Secret' }, { kind }, path, { create: true });
  const pod = (field) => into('Deployment', `spec.template.spec.${field}`);
  const replacements = [
    into('ServiceAccount', 'metadata.name'),
    pod('serviceAccountName'),
    pod('priorityClassName'),
    pod('hostname'),
  ];
  const { of } = await render({
    'base/': { resources: ['app.yaml'], ...generating(), replacements },
    'base/app.yaml': [deployment('web'), object('ServiceAccount', 'x')],
    './': { resources: ['base'], namePrefix: 'p-' },
  });
  expect(podOf(of('Deployment'))).toMatchObject({
    serviceAccountName: 'p-db',
    priorityClassName: 'db',
    hostname: 'p-db-k695gkmbtk',
  });
});

const overBase = (top, files = {}) =>
  render({
    'base/': { resources: ['app.yaml'], ...generating(), ...intoThing },
    'base/app.yaml': thing,
    './': { resources: ['base'], ...top },
    ...files,
  });

test.each(['copy', 'move'])('a JSON patch that does a %s into a name or a label writes the plain name', async (op) => {
  const operations = [
    { op: 'add', path: '/metadata/labels', value: {} },
    { op: 'copy', from: '/spec/a', path: '/metadata/labels/a' },
    { op: 'copy', from: '/spec/a', path: '/spec/b' },
    { op, from: '/spec/a', path: '/metadata/name' },
  ];
  const { of } = await overBase({ patches: [{ target: { kind: 'Thing' }, patch: inline(operations) }] });
  expect(of('Thing')).toMatchObject({ metadata: { name: 'db', labels: { a: 'db' } }, spec: { b: 'db-k695gkmbtk' } });
});

test('a name whose source is deleted stays, with a warning', async () => {
  const { objects, warnings } = await overBase({
    patches: [{ patch: inline(object('Secret', 'db', { $patch: 'delete' })) }],
  });
  expect([objects[0].spec.a, warnings]).toEqual([
    'db',
    [expect.stringMatching(/^fault: Secret db is deleted here.*Thing t/)],
  ]);
});

test('a real object is the source, though the kustomization has a local copy of its own', async () => {
  const { of } = await render({
    'real/': generating(),
    './': { resources: ['real', 'app.yaml'], ...intoThing },
    'app.yaml': [thing, object('Secret', 'db', { metadata: LOCAL })],
  });
  expect(of('Thing').spec.a).toBe('db-k695gkmbtk');
});

test("a custom resource's field keeps the plain name if its keys, or the kind beside it, name another kind", async () => {
  const plain = ['targetRef.name', 'serviceAccountName', 'configMapRef.name', 'claimName', 'service.namespace'];
  const tracked = ['secretName', 'secretKeyRef.name', 'from.name', 'data.serviceName'];
  const holder = object('Thing', 't', { spec: { targetRef: { kind: 'Deployment' }, from: { kind: 'Secret' } } });
  const replacements = [...plain, ...tracked].map((path) =>
    replace({ kind: 'Secret' }, { kind: 'Thing' }, `spec.${path}`, { create: true }),
  );
  const { spec } = (await apply([holder], { ...generating(), replacements })).of('Thing');
  const at = (path) => path.split('.').reduce((value, key) => value[key], spec);
  expect(plain.map(at)).toEqual(plain.map(() => 'db'));
  expect(tracked.map(at)).toEqual(tracked.map(() => 'db-k695gkmbtk'));
});

test("a Secret that a controller makes keeps a ConfigMap's plain name, as the pod that reads it does", async () => {
  const into = (kind, path) => replace({ kind: 'ConfigMap' }, { kind }, path, { create: true });
  const { of } = await apply([object('ExternalSecret', 'e', {}, 'external-secrets.io/v1')], {
    configMapGenerator: [{ name: 'app' }],
    replacements: [into('ExternalSecret', 'spec.target.name')],
  });
  expect(of('ExternalSecret').spec.target.name).toBe('app');
});

test.each([
  ['generated', { secretGenerator: [{ name: 'db', namespace: 'two', literals: ['a=c'] }] }, /^db-(?!k695gkmbtk)/],
  ['plain', { resources: ['app.yaml', 'db.yaml'] }, /^db$/],
])('a reference means a %s namesake in its own namespace, not the source in another', async (_, fields, wanted) => {
  const { of } = await render({
    'one/': { ...generating(), namespace: 'one' },
    'two/': { resources: ['app.yaml'], ...fields },
    'two/app.yaml': deployment('web', {}, { imagePullSecrets: [{ name: 'x' }] }, { namespace: 'two' }),
    'two/db.yaml': object('Secret', 'db', { metadata: { namespace: 'two' } }),
    './': {
      resources: ['one', 'two'],
      replacements: [
        replace(
          { kind: 'Secret', namespace: 'one' },
          { kind: 'Deployment' },
          'spec.template.spec.imagePullSecrets.0.name',
        ),
      ],
    },
  });
  expect(podOf(of('Deployment')).imagePullSecrets[0].name).toMatch(wanted);
});
