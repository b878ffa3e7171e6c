import { describe, expect, it } from 'vitest';
import { apply, component, deployment, object, refusal, render } from '../support/engine.js';

const map = (name) => object('ConfigMap', name);

describe('resources', () => {
  it('takes files, bases and components', async () => {
    const { names } = await render({
      './': { resources: ['base', 'own.yaml'], components: ['extra'] },
      'own.yaml': map('own'),
      'base/kustomization.yml': { resources: ['a.yaml'], namePrefix: 'base-' },
      'base/a.yaml': map('a'),
      'extra/Kustomization': component({ resources: ['b.yaml'], nameSuffix: '-x' }),
      'extra/b.yaml': map('b'),
    });
    expect(names).toEqual(['ConfigMap/b-x', 'ConfigMap/base-a-x', 'ConfigMap/own-x']);
  });

  it('warns once of a deprecated field, however often it is used', async () => {
    const { names, warnings } = await render({
      './': { bases: ['a'] },
      'a/': { bases: ['../b'] },
      'b/': { resources: ['m.yaml'] },
      'b/m.yaml': map('m'),
    });
    expect(names).toEqual(['ConfigMap/m']);
    expect(warnings).toEqual(['deprecated: bases is deprecated in kustomize; resources replaces it']);
  });

  it('unpacks lists and passes over empty documents', async () => {
    const list = { apiVersion: 'v1', kind: 'ConfigMapList', items: [map('b'), { kind: 'List', items: [map('c')] }] };
    expect((await apply([{}, list, map('a')], { sortOptions: { order: 'fifo' } })).names).toEqual([
      'ConfigMap/a',
      'ConfigMap/b',
      'ConfigMap/c',
    ]);
  });

  it('builds hooks that have only generateName', async () => {
    const hook = { apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: 'migrate-' } };
    const patch = JSON.stringify({ ...hook, spec: { backoffLimit: 1 } });
    const { objects } = await apply([hook], { namePrefix: 'eu-', namespace: 'shop', patches: [{ patch }] });
    expect(objects).toEqual([
      { ...hook, metadata: { generateName: 'eu-migrate-', namespace: 'shop' }, spec: { backoffLimit: 1 } },
    ]);
    expect((await apply([hook, hook], {})).objects).toHaveLength(2);
    expect(await refusal(apply([hook], { resources: ['app.yaml', '*.yaml'] }))).toContain(
      'Job migrate- is included twice',
    );
  });

  it('treats __proto__ and integer keys as data', async () => {
    const { text } = await apply('kind: ConfigMap\nmetadata: {name: a}\ndata:\n  __proto__: x\n  53: dns\n', {
      labels: [{ pairs: { constructor: 'c' } }],
    });
    expect(text).toContain('__proto__: x\n  "53": dns');
    expect(text).toContain('constructor: c');
  });

  it('reads the names of fields in any case, as kustomize does', async () => {
    expect((await apply([map('a')], { nameprefix: 'x-' })).names).toEqual(['ConfigMap/x-a']);
  });

  it("finds an object by the earlier name in kustomize's own notes, and strips them", async () => {
    const annotations = { 'internal.config.kubernetes.io/previousNames': 'old' };
    const patch = JSON.stringify(object('ConfigMap', 'old', { data: { a: 'b' } }));
    const { objects } = await apply([object('ConfigMap', 'new', { metadata: { annotations } })], {
      patches: [{ patch }],
    });
    expect(objects).toEqual([object('ConfigMap', 'new', { data: { a: 'b' } })]);
  });
});

describe('globs', () => {
  const files = { 'b.yaml': map('b'), 'a.yaml': map('a'), '.hidden.yaml': map('h'), 'sub/c.yaml': map('c') };

  it('are sorted, stay in one folder and never take the kustomization', async () => {
    const { names } = await render({ ...files, './': { resources: ['*.yaml'], sortOptions: { order: 'fifo' } } });
    expect(names).toEqual(['ConfigMap/a', 'ConfigMap/b']);
  });

  it('take only folders when they end in a slash', async () => {
    const { names } = await render({ ...files, 'sub/': { resources: ['c.yaml'] }, './': { resources: ['*/'] } });
    expect(names).toEqual(['ConfigMap/c']);
  });

  it('match folders, classes and patches', async () => {
    const { objects } = await render({
      ...files,
      './': { resources: ['[a].yaml', 's?b/*.yaml'], patches: [{ path: 'patches/*' }] },
      'patches/1.yaml': object('ConfigMap', 'c', { data: { by: 'first', a: 'x' } }),
      'patches/2.yaml': object('ConfigMap', 'c', { data: { by: 'second' } }),
    });
    expect(objects).toEqual([map('a'), object('ConfigMap', 'c', { data: { by: 'second', a: 'x' } })]);
  });

  it.each([
    ['nothing/*.yaml', 'nothing/*.yaml matches no file'],
    ['**/*.yaml', 'a glob matches within one folder'],
    ['../*', 'outside the repository'],
  ])('refuse %s', async (glob, message) => {
    expect(await refusal(render({ ...files, './': { resources: [glob] } }))).toContain(message);
  });
});

describe('order', () => {
  const objects = [
    object('ValidatingWebhookConfiguration', 'v'),
    object('Widget', 'w'),
    deployment('d'),
    map('b'),
    map('a'),
    object('Namespace', 'n'),
  ];
  const initials = async (kustomization, request) =>
    (await apply(objects, kustomization, request)).objects.map((one) => one.metadata.name).join('');

  it('puts what others need first', async () => expect(await initials({})).toBe('nabdwv'));
  it('can stay as written', async () => {
    expect(await initials({ sortOptions: { order: 'fifo' } })).toBe('vwdban');
    expect(await initials({}, { reorder: 'none' })).toBe('vwdban');
  });
  it('can be given', async () => {
    const legacySortOptions = { orderFirst: ['Widget'], orderLast: ['ConfigMap'] };
    expect(await initials({ sortOptions: { order: 'legacy', legacySortOptions } })).toBe('wdnvab');
  });
});

describe('buildMetadata', () => {
  it('tells where objects and steps came from', async () => {
    const { of } = await render({
      './': { resources: ['base'], buildMetadata: ['originAnnotations', 'transformerAnnotations', 'managedByLabel'] },
      'base/': { resources: ['m.yaml'], namePrefix: 'a-' },
      'base/m.yaml': map('m'),
    });
    expect(of('ConfigMap').metadata).toEqual({
      name: 'a-m',
      labels: { 'app.kubernetes.io/managed-by': 'kustomize-v5.8.1' },
      annotations: {
        'config.kubernetes.io/origin': 'path: base/m.yaml\n',
        'alpha.config.kubernetes.io/transformations':
          '- configuredIn: base/kustomization.yaml\n  configuredBy:\n    apiVersion: builtin\n    kind: PrefixTransformer\n',
      },
    });
  });
});
