import { describe, expect, test } from 'vitest';
import { showPlace } from '../../src/diagnostics/place.js';
import { nodeAt } from '../../src/yaml/tree.js';
import { chartRepository } from '../support/chart-servers.js';
import { installed, testFolder } from '../support/host.js';
import { CHART_SOURCES, FLEET } from './fleet.js';
import { application, render, withPrograms } from './support.js';

const renderSource = (source, options = {}, more = {}, renderOptions = {}) =>
  render({ ...FLEET, ...more, 'app.yaml': application('shop', source) }, options, renderOptions);
const dataOf = async (...args) => (await renderSource(...args)).values.find(({ kind }) => kind === 'ConfigMap').data;

describe('a kustomization', () => {
  test("gives kustomize's objects unless the plugin renders it", async () => {
    const [kustomizes, kustards] = [
      { QUOTED: '"a"', WHO: '${WHO:=nobody}' },
      { QUOTED: 'a', WHO: 'nobody' },
    ];
    expect(await dataOf({ path: 'base' })).toEqual(kustomizes);
    expect(await dataOf({ path: 'marked', kustomize: { namespace: 'a' } })).toEqual(kustomizes);
    expect(await dataOf({ path: 'base', plugin: { name: 'kustard' } })).toEqual(kustards);
    expect(await dataOf({ path: 'base', kustomize: { version: 'kustard' } })).toEqual(kustards);
    expect(await dataOf({ path: 'marked' })).toEqual(kustards);
    expect(await dataOf({ path: 'base' }, { defaults: { compat: false } })).toEqual(kustards);
  });

  test("gets the plugin's variables and parameters, and none from the person's environment", async () => {
    const env = [{ name: 'WHO', value: '$ARGOCD_APP_NAME@$ARGOCD_APP_REVISION_SHORT' }];
    const plugin = { env, parameters: [{ name: 'env-files', string: 'literal' }] };
    expect(await dataOf({ path: 'base', plugin })).toEqual({ QUOTED: '"a"', WHO: 'shop@abcdef0' });
    expect((await dataOf({ path: 'base', plugin: {} }, { env: new Map([['ARGOCD_ENV_WHO', 'me']]) })).WHO).toBe(
      'nobody',
    );
    expect((await dataOf({ path: 'base', plugin }, {}, {}, { settings: { 'env-files': 'unquote' } })).QUOTED).toBe('a');
  });

  test("gets its options, which keep the Application's lines, and its override files", async () => {
    const { objects, values } = await renderSource({ path: 'overridden', kustomize: { namespace: 'there' } });
    expect(values[0].metadata).toEqual({ name: 'all-env-own', namespace: 'there' });
    expect(showPlace(nodeAt(objects[0].doc, 'metadata', 'namespace'))).toBe('app.yaml:11');
  });
});

test('a later source replaces an object of an earlier one, with a warning', async () => {
  const { values, warnings } = await renderSource([{ path: 'plain', directory: { recurse: true } }, { path: 'other' }]);
  expect(values.map(({ metadata, data }) => [metadata.name, data?.from])).toEqual([
    ['a', 'other'],
    ['b', undefined],
  ]);
  expect(warnings.map(({ place }) => showPlace(place))).toEqual(['plain/a.yaml:1']);
});

test.each([
  [
    'skipped',
    { path: 'base', repoURL: 'https://git.example/other' },
    'app.yaml:8: the repository https://git.example/other is out of reach',
  ],
  ['skipped', { path: 'base', plugin: { name: 'vault' } }, 'the plugin vault'],
  ['skipped', { path: 'jsonnet' }, 'Jsonnet'],
  ['skipped', { path: 'chart' }, 'cannot run helm'],
  ['skipped', { path: 'inflated' }, 'Helm, which is not enabled'],
  ['failed', { path: 'bass' }, 'app.yaml:9: bass does not exist'],
  ['failed', { path: '../base' }, 'outside the repository'],
  ['failed', { path: 'base', plugin: {}, kustomize: { namespace: 'a' } }, 'both'],
  ['failed', [], 'no source'],
])('%s: %j', async (status, source, message) => {
  const more = { 'jsonnet/a.jsonnet': '{}', 'inflated/kustomization.yaml': 'helmCharts: [{name: a}]' };
  expect(await renderSource(source, {}, more)).toMatchObject({
    status,
    error: { message: expect.stringContaining(message) },
  });
});

describe.skipIf(!installed('helm'))('Helm', () => {
  const size = { width: 1, height: 2 };
  async function chartOf(source, more = {}) {
    const { values, error } = await renderSource(source, withPrograms({ 'cache-dir': testFolder() }), more);
    if (error) throw error;
    const { metadata, data } = values.at(-1);
    return { count: values.length, release: metadata.name, ...data, values: JSON.parse(data.values) };
  }

  test.each([
    ['a chart', { count: 2, release: 'shop', namespace: 'shop', values: { color: 'blue', size } }],
    [
      'values in their order',
      {
        count: 1,
        release: 'own',
        namespace: 'there',
        values: { color: 'red', size: { width: 9, height: 8 }, list: ['a', 'b'], n: '1', who: 'shop,x', note: 'a,b\n' },
      },
    ],
    ['a glob of values', { values: { order: 'z' } }],
    ['values from another source', { values: { order: 'b' } }],
    ['a dependency in the repository', { values: { color: 'green' } }],
  ])('%s', async (name, expected) => {
    expect(await chartOf(CHART_SOURCES[name])).toMatchObject(expected);
  });

  test('a chart or a locked dependency comes from its repository', async () => {
    const { url } = await chartRepository(['1.0.0', '1.1.0']);
    const helm = { valueFiles: ['$own/values/b.yaml'] };
    const pulled = await chartOf([{ repoURL: url, chart: 'demo', targetRevision: '1.x', helm }, { ref: 'own' }]);
    expect(pulled).toMatchObject({ version: '1.1.0', values: { order: 'b' } });
    const needs = (version) => `dependencies:\n- {name: demo, version: ${version}, repository: "${url}"}\n`;
    const more = {
      'umbrella/Chart.yaml': `apiVersion: v2\nname: u\nversion: 1.0.0\n${needs('1.x')}`,
      'umbrella/Chart.lock': needs('1.0.0'),
    };
    expect(await chartOf({ path: 'umbrella' }, more)).toMatchObject({ version: '1.0.0', values: { color: 'green' } });
  });

  test.each([
    ['missing.yaml', 'chart/missing.yaml does not exist'],
    ['../../a.yaml', 'outside the repository'],
    ['$nobody/a.yaml', 'no source of the Application has the ref nobody'],
    ['bad.yaml', /chart\/bad\.yaml/],
  ])('the values file %s is refused', async (file, message) => {
    await expect(
      chartOf({ path: 'chart', helm: { valueFiles: [file] } }, { 'chart/bad.yaml': 'a: [' }),
    ).rejects.toThrow(message);
  });
});
