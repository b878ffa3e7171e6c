import { expect, test } from 'vitest';
import { renderSource, sourceType } from '../../../src/argocd/render-source.js';
import { readOverrideFiles, withOverrides } from '../../../src/argocd/source/overrides.js';
import { readSource } from '../../../src/argocd/source/source.js';
import { appVariables } from '../../../src/argocd/variables.js';
import { showPlace } from '../../../src/diagnostics/place.js';
import { memoryTree } from '../../../src/sources/trees/memory.js';
import { fromValue, toValue } from '../../../src/yaml/json.js';
import { nodeAt } from '../../../src/yaml/tree.js';
import { callFor } from '../call.js';

function merge(source: object, shared: string, own = '{}') {
  const files = memoryTree({ 'app/.argocd-source.yaml': shared, 'app/.argocd-source-shop.yaml': own });
  return withOverrides(readSource(fromValue(source)), readOverrideFiles(files, 'app', 'shop'));
}

test.each([
  ['maps merge', { commonLabels: { a: '1' } }, '{commonLabels: {A: "2"}}', { commonLabels: { a: '1', A: '2' } }],
  ['lists are replaced', { images: ['a:1', 'b:1'] }, '{images: [c:1]}', { images: ['c:1'] }],
  ['null removes nothing', { namePrefix: 'a-' }, '{namePrefix: null}', { namePrefix: 'a-' }],
  ['fields are read in any case', { namePrefix: 'a-' }, '{nameprefix: b-}', { namePrefix: 'b-' }],
  [
    'an item keeps the fields of the one that it replaces',
    { patches: [{ path: 'a', target: { name: 'a' } }] },
    '{patches: [{path: b}]}',
    { patches: [{ path: 'b', target: { name: 'a' } }] },
  ],
])('%s', (_, kustomize, override, result) => {
  expect(toValue(merge({ kustomize }, `kustomize: ${override}`).node)).toEqual({ kustomize: result });
});

test("the app's own file comes last, and neither moves the source", () => {
  const source = merge({ path: 'app' }, 'path: other\nkustomize: {namespace: a}', 'kustomize: {namespace: b}');
  expect([source.path, source.kustomize.options.namespace.text]).toEqual(['app', 'b']);
});

test.each([
  ['# nothing\n', 'refuses an empty override file'],
  ['[a]', 'must be a map'],
  ['kustomize: {commonLabels: {a: yes}}', '.argocd-source.yaml:1: a in commonLabels must be text'],
])('%j is refused', (text, message) => {
  expect(() => merge({}, text)).toThrow(message);
});

test('an empty section counts in an override file, but not in the Application', () => {
  const files = memoryTree({ 'app/Chart.yaml': '' });
  expect(sourceType(merge({ kustomize: {}, directory: { recurse: false, jsonnet: {} } }, '{}'), files, 'app')).toBe(
    'helm',
  );
  expect(() => sourceType(merge({ plugin: {} }, 'kustomize: {}'), files, 'app')).toThrow('both kustomize and plugin');
});

test('a value keeps the place where it was written', async () => {
  const call = callFor({ 'app/kustomization.yaml': 'configMapGenerator: [{name: a}]' });
  for (const override of ['kustomize:\n  namespace: b', 'plugin:\n  parameters: [{name: namespace, string: b}]']) {
    const { objects } = await renderSource(merge({}, override), call);
    expect(showPlace(nodeAt(objects[0].doc, 'metadata', 'namespace'))).toBe('app/.argocd-source.yaml:2');
  }
});

test("plugin.env reads the cluster's version, as Argo CD spells it", () => {
  const source = readSource(
    fromValue({ plugin: { env: [{ name: 'A', value: '$KUBE_VERSION $ARGOCD_APP_NAME$HOME' }] } }),
  );
  const app = { name: 'shop', namespace: '', project: '', commit: '', kubeVersion: 'v1.30.2-eks-1' };
  expect(appVariables(app, source).get('ARGOCD_ENV_A')).toBe('1.30.2 shop');
});
