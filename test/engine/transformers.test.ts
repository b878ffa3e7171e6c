import { describe, expect, it } from 'vitest';
import { apply, containerOf, deployment, inline, object, podOf, refusal, render } from '../support/engine.js';

const RBAC = 'rbac.authorization.k8s.io/v1';

describe('namespace', () => {
  it('moves namespaced objects, the Namespace itself and default subjects', async () => {
    const subjects = [
      { kind: 'ServiceAccount', name: 'default' },
      { kind: 'ServiceAccount', name: 'foreign', namespace: 'x' },
    ];
    const { of } = await apply(
      [object('Namespace', 'old'), object('ClusterRoleBinding', 'b', { subjects }, RBAC), deployment('web')],
      { namespace: 'shop' },
    );
    expect(of('Namespace').metadata).toEqual({ name: 'shop' });
    expect(of('Deployment').metadata.namespace).toBe('shop');
    expect(of('ClusterRoleBinding').metadata).toEqual({ name: 'b' });
    expect(of('ClusterRoleBinding').subjects.map(({ namespace }) => namespace)).toEqual(['shop', 'x']);
  });

  it('refuses objects that it makes collide', async () => {
    const objects = ['a', 'b'].map((namespace) => object('Service', 'web', { metadata: { namespace } }));
    expect(await refusal(apply(objects, { namespace: 'shop' }))).toContain(
      'Service shop/web is also defined at app.yaml:1',
    );
  });
});

describe('prefix and suffix', () => {
  it('leave the names of Namespaces and CRDs', async () => {
    const { names } = await apply(
      [object('Namespace', 'n'), object('CustomResourceDefinition', 'c'), object('Service', 's')],
      { namePrefix: 'a-', nameSuffix: '-z' },
    );
    expect(names).toEqual(['Namespace/n', 'CustomResourceDefinition/c', 'Service/a-s-z']);
  });
});

describe('labels and annotations', () => {
  it.each([
    [{}, undefined, undefined],
    [{ includeTemplates: true }, { a: '1' }, undefined],
    [{ includeSelectors: true }, { a: '1' }, { a: '1' }],
  ])('go where %j says', async (flags, template, selector) => {
    const [{ metadata, spec }] = (await apply([deployment('web')], { labels: [{ pairs: { a: '1' }, ...flags }] }))
      .objects;
    expect([metadata.labels, spec.template.metadata?.labels, spec.selector?.matchLabels]).toEqual([
      { a: '1' },
      template,
      selector,
    ]);
  });

  it('change together when one step added them, as in kustomize', async () => {
    const { objects } = await render({
      './': { resources: ['base'], labels: [{ pairs: { tier: 'over' } }] },
      'base/': { resources: ['app.yaml'], commonLabels: { tier: 'base' } },
      'base/app.yaml': deployment('web'),
    });
    expect(objects[0].spec.selector.matchLabels).toEqual({ tier: 'over' });
  });

  it('reach pod templates, and annotations are always strings', async () => {
    const [web] = (
      await apply([deployment('web', {}, {}, { annotations: { port: 80 } })], { commonAnnotations: { a: 'b' } })
    ).objects;
    expect(web.metadata.annotations).toEqual({ port: '80', a: 'b' });
    expect(web.spec.template.metadata.annotations).toEqual({ a: 'b' });
  });
});

describe('images', () => {
  it.each([
    ['host:5000/web:1', { name: 'host:5000/web', newTag: '2' }, 'host:5000/web:2'],
    ['web:1@sha256:a', { name: 'web', newName: 'mirror/web' }, 'mirror/web:1@sha256:a'],
    ['web:1', { name: 'web', digest: 'sha256:b' }, 'web@sha256:b'],
    ['web:1', { name: 'web', tagSuffix: '-x' }, 'web:1-x'],
    ['web:1', { name: 'w(e|a)b', newTag: '2' }, 'web:2'],
    ['website:1', { name: 'web', newTag: '2' }, 'website:1'],
  ])('turn %s by %j into %s', async (image, entry, expected) => {
    expect(containerOf((await apply([deployment('web', { image })], { images: [entry] })).objects[0]).image).toBe(
      expected,
    );
  });

  it('take an unquoted tag as written, in containers of any kind', async () => {
    const { objects } = await render({
      './': 'resources: [app.yaml]\nimages:\n- {name: web, newTag: 1.10}\n',
      'app.yaml': object('Widget', 'w', { deep: { containers: [{ image: 'web' }] } }),
    });
    expect(objects[0].deep.containers[0].image).toBe('web:1.10');
  });
});

describe('replicas', () => {
  it('sets the count, and refuses a name that is not there', async () => {
    expect((await apply([deployment('web')], { replicas: [{ name: 'web', count: 0 }] })).objects[0].spec.replicas).toBe(
      0,
    );
    expect(await refusal(apply([deployment('shop')], { replicas: [{ name: 'shoop', count: 1 }] }))).toContain(
      'Did you mean shop?',
    );
  });
});

describe('name references', () => {
  it('follow each overlay of one base', async () => {
    const { of } = await render({
      './': { resources: ['a', 'b'], namePrefix: 'top-' },
      'a/': { resources: ['../base'], namePrefix: 'a-' },
      'b/': { resources: ['../base'], nameSuffix: '-b' },
      'base/': { resources: ['app.yaml'] },
      'base/app.yaml': [object('ServiceAccount', 'sa'), deployment('web', {}, { serviceAccountName: 'sa' })],
    });
    expect(podOf(of('Deployment', 'top-a-web')).serviceAccountName).toBe('top-a-sa');
    expect(podOf(of('Deployment', 'top-web-b')).serviceAccountName).toBe('top-sa-b');
  });

  it('give a subject its namespace, and a roleRef only its own kind', async () => {
    const binding = {
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
      subjects: [{ kind: 'ServiceAccount', name: 'sa' }],
    };
    const { of } = await apply(
      [object('ServiceAccount', 'sa'), object('Role', 'view', {}, RBAC), object('RoleBinding', 'b', binding, RBAC)],
      { namePrefix: 'x-', namespace: 'shop' },
    );
    expect(of('RoleBinding')).toMatchObject({
      roleRef: { name: 'view' },
      subjects: [{ name: 'x-sa', namespace: 'shop' }],
    });
  });

  it('stay within a namespace', async () => {
    const elsewhere = object('ServiceAccount', 'sa', { metadata: { namespace: 'other' } });
    const { of } = await apply([elsewhere, deployment('web', {}, { serviceAccountName: 'sa' })], { namePrefix: 'x-' });
    expect(podOf(of('Deployment')).serviceAccountName).toBe('sa');
  });

  const app = [object('Secret', 's'), object('Widget', 'w', { spec: { key: { name: 's' } } })];

  it('come from configurations', async () => {
    const { of } = await render({
      './': { resources: ['app.yaml'], namePrefix: 'x-', configurations: ['refs.yaml'] },
      'refs.yaml': { nameReference: [{ kind: 'Secret', fieldSpecs: [{ kind: 'Widget', path: 'spec/key/name' }] }] },
      'app.yaml': app,
    });
    expect(of('Widget').spec.key.name).toBe('x-s');
  });

  it('come from crds', async () => {
    const key = { 'x-kubernetes-object-ref-api-version': 'v1', 'x-kubernetes-object-ref-kind': 'Secret' };
    const { of } = await render({
      './': { resources: ['app.yaml'], namePrefix: 'x-', crds: ['crd.yaml'] },
      'crd.yaml': {
        'v1.Widget': { Schema: { properties: { apiVersion: {}, kind: {}, metadata: {}, spec: { $ref: 'v1.Spec' } } } },
        'v1.Spec': { Schema: { properties: { key } } },
      },
      'app.yaml': app,
    });
    expect(of('Widget').spec.key.name).toBe('x-s');
  });
});

describe('vars', () => {
  const objref = { apiVersion: 'v1', kind: 'Service', name: 'db' };

  it('are filled with final values', async () => {
    const { of } = await apply(
      [
        object('Service', 'db', { spec: { ports: [{ port: 5432 }] } }),
        deployment('web', { args: ['$(DB):$(PORT)', '$$(DB)', '$(OTHER)'] }),
      ],
      {
        namePrefix: 'x-',
        vars: [
          { name: 'DB', objref },
          { name: 'PORT', objref, fieldref: { fieldpath: 'spec.ports[0].port' } },
        ],
      },
    );
    expect(containerOf(of('Deployment')).args).toEqual(['x-db:5432', '$(DB)', '$(OTHER)']);
  });

  it('must name an object', async () => {
    expect(await refusal(apply([deployment('web')], { vars: [{ name: 'DB', objref }] }))).toContain(
      'the var DB names Service db',
    );
  });
});

describe('built-in plugins', () => {
  const plugin = (kind, fields) => object(kind, 'plugin', fields, 'builtin');
  const NAME = [{ path: 'metadata/name' }];
  const OPS = '[{"op": "add", "path": "/spec/paused", "value": true}]';
  const PAUSED = inline(object('Deployment', 'web', { spec: { paused: true } }, 'apps/v1'));

  it.each([
    ['PrefixSuffixTransformer', { prefix: 'a-', suffix: '-z', fieldSpecs: NAME }, { metadata: { name: 'a-web-z' } }],
    ['PrefixTransformer', { prefix: 'a-', fieldSpecs: NAME }, { metadata: { name: 'a-web' } }],
    ['SuffixTransformer', { suffix: '-z', fieldSpecs: NAME }, { metadata: { name: 'web-z' } }],
    ['NamespaceTransformer', { metadata: { namespace: 'shop' } }, { metadata: { namespace: 'shop' } }],
    [
      'LabelTransformer',
      { labels: { a: 'b' }, fieldSpecs: [{ path: 'spec/tags', create: true }] },
      { spec: { tags: { a: 'b' } } },
    ],
    [
      'AnnotationsTransformer',
      { annotations: { a: 'b' }, fieldSpecs: [{ path: 'spec/notes', create: true }] },
      { spec: { notes: { a: 'b' } } },
    ],
    [
      'ImageTagTransformer',
      { imageTag: { name: 'example.com/web', newTag: '2' } },
      deployment('web', { image: 'example.com/web:2' }),
    ],
    [
      'ReplicaCountTransformer',
      { replica: { name: 'web', count: 3 }, fieldSpecs: [{ path: 'spec/replicas', create: true }] },
      { spec: { replicas: 3 } },
    ],
    ['PatchTransformer', { patch: OPS, target: { kind: 'Deployment' } }, { spec: { paused: true } }],
    ['PatchJson6902Transformer', { jsonOp: OPS, target: { name: 'web' } }, { spec: { paused: true } }],
    ['PatchStrategicMergeTransformer', { patches: PAUSED }, { spec: { paused: true } }],
    [
      'ReplacementTransformer',
      { replacements: [{ sourceValue: 'x', targets: [{ select: {} }] }] },
      { metadata: { name: 'x' } },
    ],
    [
      'ValueAddTransformer',
      { value: 'x', targets: [{ fieldPath: 'spec/template/spec/containers/0/image', filePathPosition: 2 }] },
      deployment('web', { image: 'example.com/x/web:1' }),
    ],
  ])('%s', async (kind, fields, expected) => {
    expect(
      (await apply([deployment('web')], { transformers: [inline(plugin(kind, fields))] })).objects[0],
    ).toMatchObject(expected);
  });

  it('generate, from files and from folders', async () => {
    const { names } = await render({
      './': { generators: ['secret.yaml', 'configs'] },
      'secret.yaml': plugin('SecretGenerator', { metadata: { name: 'data' }, literals: ['a=b'] }),
      'configs/': { resources: ['iam.yaml'] },
      'configs/iam.yaml': plugin('IAMPolicyGenerator', {
        cloud: 'gke',
        kubernetesService: { name: 'sa' },
        serviceAccount: { name: 'g', projectId: 'p' },
      }),
    });
    expect(names).toEqual(['ServiceAccount/sa', 'Secret/data-k695gkmbtk']);
  });

  it('validate, but only without changing anything', async () => {
    const validators = (labels) => ({
      validators: [
        inline(plugin('LabelTransformer', { labels, fieldSpecs: [{ path: 'metadata/labels', create: true }] })),
      ],
    });
    expect((await apply([deployment('web')], validators({ 'validated-by': 'x' }))).names).toEqual(['Deployment/web']);
    expect(await refusal(apply([deployment('web')], validators({ a: 'x' })))).toContain(
      'a validator may not change objects',
    );
  });
});
