import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buildApp, kustomizeApp } from '../../support/app-builds.js';
import { chartRepository, demoChart, ociRegistry } from '../../support/chart-servers.js';
import { type Files, installed, refusal, testFolder } from '../../support/host.js';
import { basic } from '../../support/web-server.js';

const HELM = { operator: { 'enable-helm': true } };
const hasHelm = installed('helm');

function app(kustomization: string, more: Files = {}) {
  return testFolder({ 'app/kustomization.yaml': kustomization, ...demoChart('app/charts/demo'), ...more });
}

const valuesOf = async (root: string) => JSON.parse((await buildApp(root, HELM)).objects[0].data.values);

it('refuses a chart unless Helm is enabled', async () => {
  expect(await refusal(buildApp(app('helmCharts:\n- name: demo\n')))).toMatch(
    /^app\/kustomization.yaml:2: .*--enable-helm/s,
  );
});

describe.skipIf(!hasHelm)('a chart', () => {
  it.each([
    ['override', { color: 'inline', size: { width: 5, height: 9 } }],
    ['merge', { color: 'file', size: { width: 5, height: 9 } }],
    ['replace', { color: 'inline', size: { width: 1, height: 9 } }],
  ])('takes its values by valuesMerge: %s', async (mode, expected) => {
    const entry = `{name: demo, valuesFile: v.yaml, valuesInline: {color: inline}, valuesMerge: ${mode}, additionalValuesFiles: [w.yaml]}`;
    const files = { 'app/v.yaml': 'color: file\nsize: {width: 5}\n', 'app/w.yaml': 'size: {height: 9}\n' };
    expect(await valuesOf(app(`helmCharts: [${entry}]`, files))).toEqual(expected);
  });

  it('may give each release a hook with one generateName', async () => {
    const hook = 'apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: migrate-}\nfor: {{ .Release.Name }}\n';
    const root = testFolder({
      'app/kustomization.yaml': 'helmCharts: [{name: demo, releaseName: a}, {name: demo, releaseName: b}]',
      'app/charts/demo/Chart.yaml': 'apiVersion: v2\nname: demo\nversion: 1.0.0\n',
      'app/charts/demo/values.yaml': '{}',
      'app/charts/demo/templates/hook.yaml': hook,
    });
    expect((await buildApp(root, HELM)).objects.map((job) => job.for)).toEqual(['a', 'b']);
  });

  it('keeps the aliases of its values, and warns that kustomize drops them', async () => {
    for (const use of ['size: *big', 'size:\n  <<: *big']) {
      const files = { 'app/v.yaml': `big: &big {width: 7}\n${use}\n` };
      const root = app('helmCharts: [{name: demo, valuesFile: v.yaml, valuesInline: {a: b}}]', files);
      const { objects, warnings } = await buildApp(root, HELM);
      expect([JSON.parse(objects[0].data.values).size.width, warnings.map(({ code }) => code)]).toEqual([7, ['kept']]);
    }
  });

  it('is pulled without a write into the tree, and its own files serve as values', async () => {
    const { url } = await chartRepository(['2.0.0']);
    const entry = `{name: demo, repo: "${url}", version: 2.0.0, valuesFile: ./charts/demo-2.0.0/demo/Chart.yaml, valuesInline: {a: b}}`;
    const root = testFolder({ 'app/kustomization.yaml': `helmCharts: [${entry}]` });
    expect(await valuesOf(root)).toMatchObject({ version: '2.0.0', a: 'b', color: 'blue' });
    expect(readdirSync(join(root, 'app'))).toEqual(['kustomization.yaml']);
  });

  it('is not pulled when it is already there', async () => {
    const server = await chartRepository([]);
    const root = app(
      `helmCharts: [{name: demo, repo: "${server.url}", version: 3.0.0}]`,
      demoChart('app/charts/demo-3.0.0/demo', '3.0.0'),
    );
    expect([(await buildApp(root, HELM)).objects[0].data.version, server.requests]).toEqual(['3.0.0', []]);
  });

  it.skipIf(!installed('openssl'))('comes from a registry with the logins in configHome', async () => {
    const { repo, host, processEnv } = await ociRegistry('2.0.0', 'me:s3cret');
    const root = app(`helmGlobals: {configHome: helm}\nhelmCharts: [{name: demo, repo: "${repo}", version: 2.0.0}]`, {
      'app/helm/registry/config.json': JSON.stringify({ auths: { [host]: { auth: basic('me:s3cret').slice(6) } } }),
    });
    expect((await buildApp(root, { ...HELM, processEnv })).objects[0].data.version).toBe('2.0.0');
    expect(readdirSync(join(root, 'app/helm'))).toEqual(['registry']);
  });

  it('reaches nothing outside the root, whatever the load restrictor', async () => {
    const server = await chartRepository(['1.0.0']);
    const outside = testFolder({ ...demoChart('demo'), 'v.yaml': 'color: theirs' });
    for (const kustomization of [
      `helmGlobals: {chartHome: ${outside}}\nhelmCharts: [{name: demo}]`,
      'helmGlobals: {chartHome: link}\nhelmCharts: [{name: demo}]',
      'helmCharts: [{name: ../../../demo}]',
      `helmCharts: [{name: demo, valuesFile: ${outside}/v.yaml}]`,
      'helmCharts: [{name: demo, additionalValuesFiles: [link/v.yaml]}]',
      `helmGlobals: {configHome: link}\nhelmCharts: [{name: demo, version: 1.0.0, repo: "${server.url}"}]`,
    ]) {
      const operator = { ...HELM.operator, 'load-restrictor': 'LoadRestrictionsNone' } as const;
      const root = app(kustomization, { 'app/link': { link: outside } });
      expect(await refusal(buildApp(root, { operator, plugin: {} }))).toContain('is outside the repository');
    }
  });

  it.each([
    ['{name: demos}', 'Did you mean demo?'],
    ['{name: demo, valuesMerge: overide}', 'Did you mean override?'],
    ['{name: demo, valueFile: a}', 'Did you mean valuesFile?'],
    ['{name: demo, valuesInline: [a]}', 'valuesInline must be a map'],
    ['{releaseName: a}', 'the chart has no name'],
  ])('explains what is wrong with %s', async (entry, words) => {
    const message = await refusal(buildApp(app(`helmCharts:\n- ${entry}`), HELM));
    expect(message).toContain('app/kustomization.yaml:2: ');
    expect(message).toContain(words);
  });
});

describe.skipIf(!hasHelm || !installed('kustomize'))('charts, against kustomize', () => {
  const FILES = {
    'app/v.yaml':
      'quoted: "1"\nword: yes\nday: 2020-01-01\noctal: 012\nblank: {a: }\nnothing: null\nlist: [a, b]\ncolor: red\non: x\n',
    'app/charts/demo/crds/a.yaml':
      'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.b.test}\n',
    'app/charts/demo/templates/hook.yaml':
      'apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n  annotations: {helm.sh/hook: test}\n',
  };
  const INLINE =
    'valuesFile: v.yaml, valuesInline: {quoted: 2, bare: on, big: 10000000, color: null, list: [c], size: {width: ~}, when: 2021-02-03}';

  it.each([
    `helmCharts: [{name: demo, ${INLINE}}]`,
    `helmCharts: [{name: demo, ${INLINE}, valuesMerge: merge}]`,
    `helmCharts: [{name: demo, ${INLINE}, valuesMerge: replace}]`,
    'helmCharts: [{name: demo, valuesFile: v.yaml, includeCRDs: true, skipHooks: true, kubeVersion: "1.28"}]',
    'namespace: shop\nnamePrefix: p-\nhelmCharts: [{name: demo, releaseName: a}, {name: demo, releaseName: b, namespace: own}]',
    'helmChartInflationGenerator: [{chartName: demo, releaseName: old, releaseNamespace: x, valuesLocal: {color: red}}]',
    'namespace: shop\ngenerators: ["{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: demo, skipTests: true}"]',
    'buildMetadata: [originAnnotations]\nhelmCharts: [{name: demo}]',
  ])('%s', async (kustomization) => {
    const root = app(kustomization, FILES);
    const { objects } = await buildApp(root, { ...HELM, settings: { compat: true } });
    expect(objects).toEqual(kustomizeApp(root, '--enable-helm'));
  });
});
