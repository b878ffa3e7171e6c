import { describe, expect, it } from 'vitest';
import { apply, containerOf, deployment, object, podOf, refusal, render, replace } from '../support/engine.js';

const values = object('ConfigMap', 'values', { data: { host: 'db', count: '3', url: 'a:b:c' }, list: [{ x: 1 }] });
const from = (fieldPath, options) => ({ name: 'values', fieldPath, options });
const WIDGET = { kind: 'Widget' };
const into = async (spec, source, path, options) =>
  (
    await apply([values, object('Widget', 'w', { spec })], { replacements: [replace(source, WIDGET, path, options)] })
  ).of('Widget').spec;

describe('replacements', () => {
  it.each([
    ['a field', { a: '' }, 'spec.a', {}, { a: 'db' }],
    ['a new field', {}, 'spec.a.0.b', { create: true }, { a: [{ b: 'db' }] }],
    ['an escaped key', { 'a.b': '' }, 'spec.a\\.b', {}, { 'a.b': 'db' }],
    ['a bracketed key', { 'a.b/c': '' }, 'spec.[a.b/c]', {}, { 'a.b/c': 'db' }],
    ['every item', { a: [{ b: '' }, { b: '' }] }, 'spec.a.*.b', {}, { a: [{ b: 'db' }, { b: 'db' }] }],
    [
      'a filtered item',
      {
        a: [
          { k: 'p', b: '' },
          { k: 'q', b: '' },
        ],
      },
      'spec.a.[k=q].b',
      {},
      {
        a: [
          { k: 'p', b: '' },
          { k: 'q', b: 'db' },
        ],
      },
    ],
    ['a new item', { a: [] }, 'spec.a.[k=q].b', { create: true }, { a: [{ k: 'q', b: 'db' }] }],
    ['a part', { a: 'x/y' }, 'spec.a', { delimiter: '/', index: 1 }, { a: 'x/db' }],
    ['a part in front', { a: 'x' }, 'spec.a', { delimiter: '/', index: -1 }, { a: 'db/x' }],
    ['a part behind', { a: 'x' }, 'spec.a', { delimiter: '/', index: 9 }, { a: 'x/db' }],
    ['embedded JSON', { a: '{"z": 1, "b": ""}' }, 'spec.a.b', {}, { a: '{"b":"db","z":1}' }],
    [
      'embedded YAML',
      { a: '# note\nb: x\n---\nc: d\n' },
      'spec.a.b',
      {},
      { a: expect.stringMatching(/^# note\nb: db\n---\nc: d\n?$/) },
    ],
  ])('write %s', async (_, spec, path, options, expected) =>
    expect(await into(spec, from('data.host'), path, options)).toEqual(expected),
  );

  it('read a part, and whole lists', async () => {
    expect(await into({ a: '' }, from('data.url', { delimiter: ':', index: 2 }), 'spec.a')).toEqual({ a: 'c' });
    expect(await into({ a: [] }, from('list'), 'spec.a')).toEqual({ a: [{ x: 1 }] });
  });

  it("keep the field's type, and give a new field the type that the text looks like", async () => {
    expect(await into({ a: 1 }, from('data.count'), 'spec.a')).toEqual({ a: 3 });
    expect(await into({ a: 'x' }, from('data.count'), 'spec.a')).toEqual({ a: '3' });
    expect(await into({}, from('data.count'), 'spec.a', { create: true })).toEqual({ a: 3 });
    expect(await refusal(into({ a: 1 }, from('data.host'), 'spec.a'))).toContain("the field's type is int");
  });

  it('come from files, take sourceValue and reject', async () => {
    const target = {
      select: WIDGET,
      reject: [{ name: 'b' }, { annotationSelector: 'skip=a/b' }],
      fieldPaths: ['x'],
      options: { create: true },
    };
    const { objects } = await render({
      './': { resources: ['app.yaml'], replacements: [{ path: 'r.yaml' }] },
      'r.yaml': [[{ sourceValue: 'given', targets: [target] }]],
      'app.yaml': [
        object('Widget', 'a'),
        object('Widget', 'b'),
        object('Widget', 'c', { metadata: { annotations: { skip: 'a/b' } } }),
      ],
    });
    expect(objects.map(({ x }) => x)).toEqual(['given', undefined, undefined]);
  });

  it.each([
    [from('data.hots'), 'spec.a', 'Did you mean host?'],
    [{ name: 'value' }, 'spec.a', 'Did you mean values?'],
    [{}, 'spec.a', 'matches several objects'],
    [from('data.host'), 'spec.missing', 'Set options.create'],
  ])('refuse %j into %s', async (source, path, message) =>
    expect(await refusal(into({ a: '' }, source, path))).toContain(message),
  );
});

describe('name tracking', () => {
  const FINAL = 'data-k695gkmbtk';
  const SECRET = { kind: 'Secret' };
  const secretGenerator = [{ name: 'data', literals: ['a=b'] }];
  const track = async (spec, replacements, request) =>
    (await apply([values, object('Widget', 'w', { spec })], { secretGenerator, replacements }, request)).of('Widget')
      .spec;

  it('writes the final name, and leaves equal text alone', async () => {
    expect(await track({ a: '', b: 'data' }, [replace(SECRET, WIDGET, 'spec.a')])).toEqual({ a: FINAL, b: 'data' });
  });

  it('tells a label from a reference below a key called selector', async () => {
    const paths = ['app', 'matchLabels.name', 'labelSelectors.name', 'secret.name'].map((path) =>
      replace(SECRET, WIDGET, `spec.selector.${path}`, { create: true }),
    );
    expect((await track({}, paths)).selector).toEqual({
      app: 'data',
      matchLabels: { name: 'data' },
      labelSelectors: { name: 'data' },
      secret: { name: FINAL },
    });
  });

  it.each([{ 'name-tracking': 'off' }, { compat: true }])('is off with %j', async (settings) => {
    expect(await track({ a: '' }, [replace(SECRET, WIDGET, 'spec.a')], { settings })).toEqual({ a: 'data' });
  });

  it('holds for a part, while other parts change, and through a copy', async () => {
    const replacements = [
      replace(SECRET, WIDGET, 'spec.a', { delimiter: '/', index: 1 }),
      replace(from('data.url'), WIDGET, 'spec.a', { delimiter: '/', index: 0 }),
      replace({ ...WIDGET, fieldPath: 'spec.a', options: { delimiter: '/', index: 1 } }, WIDGET, 'spec.b'),
    ];
    expect(await track({ a: 'x/y', b: '' }, replacements)).toEqual({ a: `a:b:c/${FINAL}`, b: FINAL });
  });

  it.each([
    ['{"b":"","c":"","d":"data"}', `{"b":"${FINAL}","c":"db","d":"data"}`],
    ['b: x\nc: x\nd: data', `b: ${FINAL}\nc: db\nd: data`],
  ])('holds inside %s through later writes', async (a, expected) => {
    const replacements = [
      replace(SECRET, WIDGET, 'spec.a.b'),
      replace(SECRET, WIDGET, 'spec.a.c'),
      replace(from('data.host'), WIDGET, 'spec.a.c'),
    ];
    expect(await track({ a }, replacements)).toEqual({ a: expected });
  });

  it('leaves labels, selectors and parts of the name plain', async () => {
    const replacements = [
      replace(SECRET, WIDGET, 'spec.selector.app'),
      replace({ ...SECRET, options: { delimiter: '-' } }, WIDGET, 'spec.a'),
    ];
    expect(await track({ selector: { app: '' }, a: '' }, replacements)).toEqual({
      selector: { app: 'data' },
      a: 'data',
    });
  });

  it("follows an overlay's renames, unless a patch overwrites the value", async () => {
    const { of } = await render({
      './': {
        resources: ['base'],
        namePrefix: 'eu-',
        patches: [{ patch: JSON.stringify(object('Widget', 'w', { b: 'data' })) }],
      },
      'base/': {
        resources: ['w.yaml'],
        secretGenerator,
        replacements: ['a', 'b'].map((path) => replace(SECRET, WIDGET, path, { create: true })),
      },
      'base/w.yaml': object('Widget', 'w'),
    });
    expect(of('Widget')).toMatchObject({ a: `eu-${FINAL}`, b: 'data' });
  });

  it('keeps a name that a patch only uses as a merge key', async () => {
    const { of } = await render({
      './': {
        resources: ['base'],
        patches: [{ patch: JSON.stringify(deployment('web', {}, { volumes: [{ name: 'data', emptyDir: {} }] })) }],
      },
      'base/': {
        resources: ['w.yaml'],
        secretGenerator,
        replacements: [replace(SECRET, { kind: 'Deployment' }, 'spec.template.spec.volumes.0.name')],
      },
      'base/w.yaml': deployment('web', {}, { volumes: [{ name: 'x' }] }),
    });
    expect(podOf(of('Deployment')).volumes).toEqual([{ name: FINAL, emptyDir: {} }]);
  });

  it('gives a reference the hash once', async () => {
    const { of } = await apply([deployment('web', { envFrom: [{ secretRef: { name: 'x' } }] })], {
      secretGenerator,
      replacements: [
        replace(SECRET, { kind: 'Deployment' }, 'spec.template.spec.containers.0.envFrom.0.secretRef.name'),
      ],
    });
    expect(containerOf(of('Deployment')).envFrom[0].secretRef.name).toBe(FINAL);
  });

  it('hashes an object after the names in it are final', async () => {
    const generate = (value, replacements) =>
      render({
        './': { configMapGenerator: [{ name: 'c', literals: [`S=${value}`] }], secretGenerator, replacements },
      });
    const tracked = await generate('x', [replace(SECRET, { kind: 'ConfigMap' }, 'data.S')]);
    expect(tracked.objects).toEqual((await generate(FINAL, [])).objects);
  });

  it('names the members of a cycle', async () => {
    const configMapGenerator = ['left', 'right'].map((name) => ({ name, literals: ['peer=x'] }));
    const replacements = [
      replace({ name: 'left' }, { name: 'right' }, 'data.peer'),
      replace({ name: 'right' }, { name: 'left' }, 'data.peer'),
    ];
    expect(await refusal(render({ './': { configMapGenerator, replacements } }))).toContain(
      'ConfigMap left -> ConfigMap right -> ConfigMap left',
    );
  });

  it.each([
    ['generated', 'values'],
    ['all', 'eu-values'],
  ])('follows a plain object under %s to %s', async (mode, name) => {
    const files = {
      './': { resources: ['base'], namePrefix: 'eu-' },
      'base/': { resources: ['app.yaml'], replacements: [replace({ name: 'values' }, WIDGET, 'a', { create: true })] },
      'base/app.yaml': [values, object('Widget', 'w')],
    };
    expect((await render(files, { settings: { 'name-tracking': mode } })).of('Widget').a).toBe(name);
  });
});
