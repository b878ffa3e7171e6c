import { describe, expect, it } from 'vitest';
import { apply, containerOf, deployment, inline, object, podOf, refusal, render } from '../support/engine.js';

const env = (...pairs) => pairs.map((pair) => ({ name: pair[0], value: pair.slice(1) }));
const service = (...ports) => object('Service', 'dns', { spec: { ports } });
const merge = (base, patch, entry = {}) => apply([base], { patches: [{ patch: inline(patch), ...entry }] });

describe('strategic merge', () => {
  it("merges lists by key, with the patch's items first", async () => {
    const { objects } = await merge(
      deployment('web', { env: env('Aa', 'Bb'), args: ['old'] }),
      deployment('web', { env: env('Cc', 'Bx'), args: ['new'] }),
    );
    expect(containerOf(objects[0])).toMatchObject({ env: env('Cc', 'Bx', 'Aa'), args: ['new'] });
  });

  it('deletes with null and with $patch', async () => {
    const base = deployment('web', { env: env('Aa', 'Bb'), args: ['x'] });
    const { objects } = await merge(base, deployment('web', { env: [{ name: 'A', $patch: 'delete' }], args: null }));
    expect(objects).toEqual([deployment('web', { env: env('Bb') })]);
    expect((await merge(base, { ...deployment('web'), $patch: 'delete' })).objects).toEqual([]);
  });

  it('replaces a list or a map with $patch', async () => {
    const base = deployment('web', { env: env('Aa') }, { nodeSelector: { a: 'b' } });
    const patch = deployment(
      'web',
      { env: [{ $patch: 'replace' }, ...env('Cc')] },
      { nodeSelector: { $patch: 'replace', c: 'd' } },
    );
    expect((await merge(base, patch)).objects).toEqual([
      deployment('web', { env: env('Cc') }, { nodeSelector: { c: 'd' } }),
    ]);
  });

  it('renames only when allowed', async () => {
    const rename = (options) => merge(deployment('web'), deployment('new'), { target: { name: 'web' }, options });
    expect((await rename({})).names).toEqual(['Deployment/web']);
    expect((await rename({ allowNameChange: true })).names).toEqual(['Deployment/new']);
  });

  it.each([
    [
      'both in the patch',
      [{ port: 80, protocol: 'TCP' }],
      [{ port: 53 }, { port: 53, protocol: 'UDP' }],
      ['53', '53UDP', '80TCP'],
    ],
    ['one in each', [{ port: 53 }], [{ port: 53, protocol: 'UDP' }], ['53UDP', '53']],
    ['both in the object', [{ port: 53, protocol: 'UDP' }, { port: 53 }], [], ['53UDP', '53']],
  ])('keeps a TCP and UDP pair, %s, with a warning', async (_, ports, added, expected) => {
    const { objects, warnings } = await merge(service(...ports), service(...added));
    expect(objects[0].spec.ports.map(({ port, protocol = '' }) => `${port}${protocol}`)).toEqual(expected);
    expect(warnings).toEqual([expect.stringMatching(/^kept: /)]);
  });

  it('warns where kustomize ignores an item of the patch', async () => {
    const { objects, warnings } = await merge(
      service({ port: 80, protocol: 'TCP' }),
      service({ port: 80, name: 'http' }),
    );
    expect(objects).toEqual([service({ port: 80, protocol: 'TCP' })]);
    expect(warnings).toEqual([expect.stringMatching(/^skipped: /)]);
  });

  it('refuses an item without its key, and a value of another shape', async () => {
    expect(
      await refusal(merge(deployment('web', { env: env('Aa') }), deployment('web', { env: [{ value: 'x' }] }))),
    ).toContain('lacks name');
    expect(await refusal(merge(deployment('web', { args: ['a'] }), deployment('web', { args: 'a' })))).toContain(
      'gives args a single value, but it is a list',
    );
  });

  it('adds an openapi schema to the built-in one', async () => {
    const widget = (...parts) => object('Widget', 'w', { parts }, 'example.com/v1');
    const parts = { type: 'array', 'x-kubernetes-patch-strategy': 'merge', 'x-kubernetes-patch-merge-key': 'id' };
    const gvk = [{ group: 'example.com', version: 'v1', kind: 'Widget' }];
    const { of, warnings } = await render({
      './': { resources: ['app.yaml'], openapi: { path: 'schema.json' }, patches: [{ path: 'patch.yaml' }] },
      'schema.json': JSON.stringify({
        definitions: { w: { properties: { parts }, 'x-kubernetes-group-version-kind': gvk } },
      }),
      'app.yaml': [widget({ id: 'a' }), deployment('web')],
      'patch.yaml': [widget({ id: 'b' }), deployment('web', { image: undefined, args: ['x'] })],
    });
    expect(of('Widget').parts).toEqual([{ id: 'b' }, { id: 'a' }]);
    expect(podOf(of('Deployment')).containers).toEqual([{ name: 'main', image: 'example.com/web:1', args: ['x'] }]);
    expect(warnings).toEqual([expect.stringMatching(/^kept: /)]);
  });
});

describe('JSON patches', () => {
  const widget = object('Widget', 'w', { spec: { list: ['a', 'b'], 'x/y': 1 } });
  const run = (...operations) =>
    apply([widget], { patches: [{ target: { kind: 'Widget' }, patch: JSON.stringify(operations) }] });

  it.each([
    [
      { op: 'add', path: '/spec/list/-', value: 'c' },
      { list: ['a', 'b', 'c'], 'x/y': 1 },
    ],
    [
      { op: 'add', path: '/spec/list/0', value: 'c' },
      { list: ['c', 'a', 'b'], 'x/y': 1 },
    ],
    [
      { op: 'remove', path: '/spec/list/-1' },
      { list: ['a'], 'x/y': 1 },
    ],
    [
      { op: 'replace', path: '/spec/new', value: 2 },
      { list: ['a', 'b'], 'x/y': 1, new: 2 },
    ],
    [
      { op: 'move', from: '/spec/x~1y', path: '/spec/z' },
      { list: ['a', 'b'], z: 1 },
    ],
    [
      { op: 'copy', from: '/spec/list/1', path: '/spec/x~1y' },
      { list: ['a', 'b'], 'x/y': 'b' },
    ],
    [{ op: 'test', path: '/spec/x~1y', value: 1 }, widget.spec],
  ])('apply %j', async (operation, spec) => expect((await run(operation)).objects[0].spec).toEqual(spec));

  it.each([
    [{ op: 'test', path: '/spec/x~1y', value: 2 }, 'it has another value there'],
    [{ op: 'remove', path: '/spec/lsit' }, 'Did you mean list?'],
    [{ op: 'add', path: '/spec/list/5', value: 1 }, 'has 2 items, and no index 5'],
    [{ op: 'replace', path: '/spec/x/y', value: 1 }, 'A slash inside a key is written ~1'],
    [{ op: 'ad', path: '/a' }, 'Did you mean add?'],
  ])('refuse %j', async (operation, message) => expect(await refusal(run(operation))).toContain(message));

  it('keep an empty value in braces a null', async () => {
    const patches = [{ target: {}, patch: '- {op: add, path: /spec, value: {a: , b: 1}}' }];
    expect((await apply([widget], { patches })).objects[0].spec).toEqual({ a: null, b: 1 });
  });

  it('may add to annotations that the object lacks, as in kustomize', async () => {
    expect(
      (await run({ op: 'add', path: '/metadata/annotations/a', value: 1 })).objects[0].metadata.annotations,
    ).toEqual({ a: '1' });
  });
});

describe('spellings', () => {
  const paused = object('Deployment', 'web', { spec: { paused: true } }, 'apps/v1');
  const OPS = '- {op: add, path: /spec/paused, value: yes}\n';
  const target = { kind: 'Deployment', name: 'web' };

  it.each([
    { patches: [{ path: 'merge.yaml' }] },
    { patches: [{ path: 'ops.yaml', target: { name: 'w.*' } }] },
    { patchesStrategicMerge: ['merge.yaml'] },
    { patchesStrategicMerge: [inline(paused)] },
    { patchesJson6902: [{ path: 'ops.yaml', target }] },
    { patchesJson6902: [{ patch: OPS, target }] },
  ])('%j', async (fields) => {
    const { objects } = await render({
      './': { resources: ['app.yaml'], ...fields },
      'app.yaml': deployment('web'),
      'merge.yaml': paused,
      'ops.yaml': OPS,
    });
    expect(objects[0].spec.paused).toBe(true);
  });

  it('leave the generateName of a target alone', async () => {
    const hook = (generateName, spec) => ({ apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName }, spec });
    const { objects } = await merge(hook('migrate-', {}), hook('any-', { suspend: true }), { target: { kind: 'Job' } });
    expect(objects).toEqual([hook('migrate-', { suspend: true })]);
  });

  it('warn of a patch file without a patch', async () => {
    const { warnings } = await render({ './': { patches: [{ path: 'p.yaml' }] }, 'p.yaml': '# later\n' });
    expect(warnings).toEqual(['skipped: the patch is empty, and changes nothing']);
  });
});

describe('selectors', () => {
  const objects = [
    object('Service', 'a', {
      metadata: { labels: { tier: 'web' }, annotations: { url: 'https://example.com/a b', weight: '5' } },
    }),
    object('Service', 'b', { metadata: { namespace: 'shop', annotations: { url: 'x,y', weight: '-1' } } }),
    object('Service', 'c'),
  ];
  const chosen = async (target) => {
    const patch = '[{"op": "add", "path": "/hit", "value": true}]';
    const built = await apply(objects, { sortOptions: { order: 'fifo' }, patches: [{ target, patch }] });
    return built.objects.flatMap(({ hit, metadata }) => (hit ? metadata.name : [])).join('');
  };

  it.each([
    ['url=https://example.com/a b', 'a'],
    ['url == "x,y"', 'b'],
    ['url!=https://example.com/a b', 'bc'],
    ['url in (https://example.com/a b, "x,y")', 'ab'],
    ['url notin ("x,y")', 'ac'],
    ['url,weight>0', 'a'],
    ['weight<0', 'b'],
    ['!url', 'c'],
  ])('read the annotationSelector %s', async (annotationSelector, names) =>
    expect(await chosen({ annotationSelector })).toBe(names),
  );

  it('match labels and patterns', async () => {
    expect(await chosen({ labelSelector: 'tier=web' })).toBe('a');
    expect(await chosen({ name: 'a|b', namespace: 'default' })).toBe('a');
  });

  it('keep labelSelector strict', async () =>
    expect(await refusal(chosen({ labelSelector: 'tier=a/b' }))).toContain('"a/b" is not a valid label value'));
  it('refuse a bad pattern', async () =>
    expect(await refusal(chosen({ name: '(' }))).toContain('is not a regular expression'));

  it('do not backtrack', async () => {
    const { warnings } = await apply([object('Service', 'a'.repeat(200))], {
      patches: [{ target: { name: '(a+)+b' }, patch: '[{"op": "remove", "path": "/x"}]' }],
    });
    expect(warnings).toEqual([expect.stringMatching(/^no-match: /)]);
  });
});
