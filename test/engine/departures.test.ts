/** Where kustard knowingly gives other objects than kustomize, it warns, so that `diff` counts it. */
import { expect, test } from 'vitest';
import { createParseCache } from '../../src/sources/cache/parse-cache.js';
import { apply, object, render } from '../support/engine.js';

const head = 'kind: Thing\nmetadata:\n  name: t\n';
const writing = (path, source = { sourceValue: 'new' }, options = {}) => ({
  replacements: [{ ...source, targets: [{ select: {}, fieldPaths: [path], options }] }],
});
const adding = (target) => ({ patches: [{ target, patch: '[{op: add, path: /x, value: 1}]' }] });

test.each([
  [
    'a filter that fits a comment',
    `${head}list:\n- name: app\n  x: a\n- name: b # for app\n  x: a`,
    writing('list.[name=app].x'),
  ],
  [
    'comments in a map that is copied into text',
    `${head}map:\n  a: 1 # one\ntext: "m: {}"`,
    writing('text.m', { source: { fieldPath: 'map' } }),
  ],
  ['a large number in an annotation', `${head}  annotations: {build: 20240101}`, adding({})],
  [
    'a selector on the origin',
    head,
    { buildMetadata: ['originAnnotations'], ...adding({ annotationSelector: '!config.kubernetes.io/origin' }) },
  ],
])('%s', async (_, text, kustomization) => {
  const { warnings } = await apply(text, kustomization, { settings: { compat: true } });
  expect(warnings).toEqual([expect.stringMatching(/^kept: .*kustomize would/)]);
});

test('a # in a value is no comment', async () => {
  const text = `${head}list:\n- name: app\n  x: a\n- name: "b #c"\n  x: a # for app`;
  expect((await apply(text, writing('list.[name=app].x'))).warnings).toEqual([]);
});

test('a filter sees into a list or a map, and creates nothing when one fits', async () => {
  const list = [{ k: ['a', 'wanted'] }, { k: { wanted: 1 } }, { k: ['other'] }];
  const { objects } = await apply(
    [object('Thing', 't', { list })],
    writing('list.[k=wanted].x', undefined, { create: true }),
  );
  expect(objects[0].list.map(({ x }) => x)).toEqual(['new', 'new', undefined]);
});

test('an env value with quotes and a comment stays as it is, with a warning', async () => {
  const { objects, warnings } = await render({
    './': { configMapGenerator: [{ name: 'c', envs: ['e'] }] },
    e: 'A="b"  # note\nB="a","b"',
  });
  expect([objects[0].data.A, warnings]).toEqual([
    '"b"  # note',
    [expect.stringContaining('the quotes and the comment')],
  ]);
});

test('two releases may print the same hook, with a parse cache too', async () => {
  const template = async () => Buffer.from('kind: Job\nmetadata: {generateName: hook-}');
  const { objects } = await render(
    { './': { helmCharts: ['a', 'b'].map((releaseName) => ({ name: 'c', releaseName })) }, 'charts/c/values.yaml': '' },
    { operator: { 'enable-helm': true }, host: { helm: { template } }, cache: createParseCache(2 ** 20) },
  );
  expect(objects).toHaveLength(2);
});

test("warns that kustomize would copy its own annotations along with an object's", async () => {
  const patch = '- {op: copy, from: /metadata/annotations, path: /spec}';
  const thing = object('Thing', 't', { metadata: { annotations: { a: 'b' } } });
  const { objects, warnings } = await apply([thing], { patches: [{ patch, target: {} }] });
  expect([objects[0].spec, warnings]).toEqual([{ a: 'b' }, [expect.stringMatching(/^kept: .*keeps for itself/)]]);
});

test('gives all matches the old value of a source that is one of them, and warns', async () => {
  const targets = [{ select: {}, fieldPaths: ['spec.*'], options: { delimiter: '/', index: 1 } }];
  const replacements = [{ source: { fieldPath: 'spec.0' }, targets }];
  const { objects, warnings } = await apply([object('Thing', 't', { spec: ['a', 'b'] })], { replacements });
  expect([objects[0].spec, warnings]).toEqual([['a/a', 'b/a'], [expect.stringMatching(/^kept: .*own source/)]]);
});

test('copies a map into a new field of its own as it was, and warns', async () => {
  const targets = [{ select: {}, fieldPaths: ['spec.inner'], options: { create: true } }];
  const replacements = [{ source: { fieldPath: 'spec' }, targets }];
  const { objects, warnings } = await apply([object('Thing', 't', { spec: { a: 'b' } })], { replacements });
  expect(objects[0].spec).toEqual({ a: 'b', inner: { a: 'b' } });
  expect(warnings).toEqual([expect.stringMatching(/^kept: .*copy it along/)]);
});

test('warns of the same when a replacement copies the annotations of a renamed object', async () => {
  const thing = object('Thing', 't', { metadata: { annotations: { a: 'b' } }, spec: {} });
  const targets = [{ select: {}, fieldPaths: ['spec'] }];
  const replacements = [{ source: { fieldPath: 'metadata.annotations' }, targets }];
  expect((await apply([thing], { replacements })).warnings).toEqual([]);
  expect((await apply([thing], { replacements, namePrefix: 'p-' })).warnings).toEqual([
    expect.stringMatching(/^kept: /),
  ]);
});
