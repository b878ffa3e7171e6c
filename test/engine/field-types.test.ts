import { describe, expect, test } from 'vitest';
import {
  apply,
  containerOf,
  deployment,
  inline,
  object,
  podOf,
  refusal,
  render,
  withSettings,
} from '../support/engine.js';

const CONTAINER = 'spec.template.spec.containers.0';
const at = (value, path) => path.split('.').reduce((node, key) => node[key], value);

describe('a replacement gives a value the type of its field', () => {
  const web = deployment('web', {
    env: [{ name: 'A' }, { name: 'B', value: 1 }],
    resources: { limits: { cpu: 1, memory: '1Gi' } },
    readinessProbe: { tcpSocket: { port: 80 } },
    livenessProbe: { tcpSocket: { port: 'http' } },
  });
  web.spec.replicas = 'unset';
  const copying = (value, path, settings = {}) => {
    const targets = [{ select: { kind: 'Deployment' }, fieldPaths: [path], options: { create: true } }];
    const replacements = [{ source: { kind: 'Values', fieldPath: 'value' }, targets }];
    return apply([web, object('Values', 'v', { value })], { replacements }, { settings });
  };

  test.each([
    ['3', 'spec.replicas', 3],
    ['010', 'spec.minReadySeconds', 8],
    ['true', 'spec.paused', true],
    [3, `${CONTAINER}.env.0.value`, '3'],
    ['text', `${CONTAINER}.env.1.value`, 'text'],
    ['500m', `${CONTAINER}.resources.limits.cpu`, '500m'],
    [2, `${CONTAINER}.resources.limits.memory`, '2'],
    ['http', `${CONTAINER}.readinessProbe.tcpSocket.port`, 'http'],
    ['80', `${CONTAINER}.livenessProbe.tcpSocket.port`, 80],
  ])('%j into %s', async (value, path, expected) => {
    expect(at((await copying(value, path)).of('Deployment'), path)).toBe(expected);
  });

  test('but not under compat, and not one that the field cannot take', async () => {
    expect((await copying('3', 'spec.replicas', { compat: true })).of('Deployment').spec.replicas).toBe('3');
    expect(await refusal(copying('many', `${CONTAINER}.resources.limits.cpu`))).toContain("the field's type is int");
  });
});

test("a patch's number stays one over quotes where the field takes it, and its own quotes stay", async () => {
  const spec = (maxSurge, replicas, value) => {
    const web = deployment('web', { env: [{ name: 'A', value }] });
    return { ...web, spec: { ...web.spec, replicas, strategy: { rollingUpdate: { maxSurge } } } };
  };
  const base = inline(spec('30%', 1, '1')).replace('30%', '"30%"');
  const { objects } = await apply(base, { patches: [{ patch: inline(spec(2, '2', 2)) }] });
  expect(objects).toEqual([spec(2, '2', '2')]);
});

test('a var is text in a text field, a number in a port, and reads 0644 in base ten as kustomize does', async () => {
  const source = 'apiVersion: v1\nkind: Values\nmetadata: {name: v}\nmode: 0644\nport: "80"\nbig: 12345678.5\n';
  const objref = { apiVersion: 'v1', kind: 'Values', name: 'v' };
  const { of } = await render({
    './': {
      resources: ['v.yaml', 'app.yaml'],
      vars: ['mode', 'port', 'big'].map((name) => ({ name, objref, fieldref: { fieldPath: name } })),
    },
    'v.yaml': source,
    'app.yaml': [
      deployment('web', { args: ['$(mode)', 'x $(big)'] }),
      object('Service', 's', { spec: { ports: [{ port: '$(port)' }] } }),
    ],
  });
  expect([containerOf(of('Deployment')).args, of('Service').spec.ports]).toEqual([
    ['644', 'x 1.23456785e+07'],
    [{ port: 80 }],
  ]);
});

describe('substitute', () => {
  const request = {
    settings: { substitute: true },
    variables: new Map(Object.entries({ N: '012', PATH: 'more.yaml' })),
  };

  test('keeps text in text fields: in objects, pod templates of custom kinds, and both kinds of patch', async () => {
    const rollout = {
      ...deployment('web', { args: ['${N}'] }, { priority: '${N}' }),
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Rollout',
    };
    const patches = [
      { patch: inline(object('Rollout', 'web', { metadata: { labels: { a: '${N}' } } }, rollout.apiVersion)) },
      { target: {}, patch: inline([{ op: 'add', path: '/spec/template/spec/containers/0/args/-', value: '${N}' }]) },
    ];
    const [filled] = (await apply([rollout], { patches }, request)).objects;
    expect([filled.metadata.labels, containerOf(filled).args, podOf(filled).priority]).toEqual([
      { a: '012' },
      ['012', '012'],
      10,
    ]);
  });

  test("fills a plugin's metadata and paths, and each patch once", async () => {
    const builtin = (kind, rest) => ({ apiVersion: 'builtin', kind, metadata: { name: 'n' }, ...rest });
    const { objects } = await render(
      {
        './': { resources: ['app.yaml'], transformers: ['${PATH}'] },
        'app.yaml': object('Pod', 'p'),
        'more.yaml': [
          builtin('NamespaceTransformer', { metadata: { name: 'n', namespace: 'n${N}' } }),
          builtin('PatchStrategicMergeTransformer', { patches: inline(object('Pod', 'p', { a: '$${N}' })) }),
          builtin('PatchJson6902Transformer', {
            target: { name: 'p' },
            jsonOp: '[{op: add, path: /b, value: "$${N}"}]',
          }),
        ],
      },
      request,
    );
    expect(objects).toEqual([object('Pod', 'p', { metadata: { namespace: 'n012' }, a: '${N}', b: '${N}' })]);
  });

  test("leaves a shell's default, and warns if the Application sets its variable", async () => {
    const { objects, warnings } = await apply([object('A', 'a', { x: '${N:-1} ${OTHER:-1} $${N:-1}' })], {}, request);
    expect([objects[0].x, warnings]).toEqual([
      '${N:-1} ${OTHER:-1} ${N:-1}',
      [expect.stringContaining('the Application sets N')],
    ]);
  });
});

test("a base's compat does not make timestamps of its parent's dates", async () => {
  const adder = {
    apiVersion: 'builtin',
    kind: 'ValueAddTransformer',
    metadata: { name: 'n' },
    value: '2020-01-02',
    targets: [{ fieldPath: 'added' }],
  };
  const targets = [{ select: { name: 'top' }, fieldPaths: ['list.[on=2020-01-03].copy'], options: { create: true } }];
  const { of } = await render({
    'base/': { resources: ['a.yaml'], ...withSettings({ compat: true }) },
    'base/a.yaml': 'kind: Base\nmetadata: {name: base}\nday: 2020-01-01',
    './': {
      resources: ['base', 'a.yaml'],
      transformers: [inline(adder)],
      replacements: [{ source: { name: 'top', fieldPath: 'day' }, targets }],
    },
    'a.yaml': 'kind: Top\nmetadata: {name: top}\nday: 2020-01-01',
  });
  expect(of('Base').day).toBe('2020-01-01T00:00:00Z');
  expect(of('Top')).toMatchObject({
    day: '2020-01-01',
    added: '2020-01-02',
    list: [{ on: '2020-01-03', copy: '2020-01-01' }],
  });
});

test('a variable stays text in the fields of a custom resource that take text in every kind', async () => {
  const fields = ['podLabels:\n    a: @', 'args:\n  - @', 'env:\n  - value: @', 'data:\n    replicas: @', 'port: @'];
  const text = `kind: Thing\nmetadata: {name: t}\nspec:\n  ${fields.join('\n  ').replaceAll('@', '$' + '{N}')}`;
  const { objects } = await apply(text, withSettings({ substitute: true }), { variables: new Map([['N', '3']]) });
  expect(objects[0].spec).toEqual({
    podLabels: { a: '3' },
    args: ['3'],
    env: [{ value: '3' }],
    data: { replicas: 3 },
    port: 3,
  });
});

test("a custom resource's containers have the types of a pod's, wherever they stand", async () => {
  const thing = object('Thing', 't', { spec: { containers: [{ ports: [{ containerPort: 'unset' }] }] } });
  const targets = [{ select: {}, fieldPaths: ['spec.containers.0.ports.0.containerPort'] }];
  const { objects } = await apply([thing], { replacements: [{ sourceValue: '80', targets }] });
  expect(objects[0].spec.containers[0].ports).toEqual([{ containerPort: 80 }]);
});
