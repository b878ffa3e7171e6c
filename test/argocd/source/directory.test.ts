import { describe, expect, test } from 'vitest';
import { generate } from '../../../src/argocd/plugin.js';
import { renderSource } from '../../../src/argocd/render-source.js';
import { readSource } from '../../../src/argocd/source/source.js';
import { diskTree } from '../../../src/sources/trees/disk.js';
import { fromValue, toValue } from '../../../src/yaml/json.js';
import { nodeAt } from '../../../src/yaml/tree.js';
import { testFolder } from '../../support/host.js';
import { callFor, parameterVariable, render } from '../call.js';
import { FOLDERS } from './folders.js';

const inApp = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`app/${path}`, text]));
const MANIFEST = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n';

async function objectsOf(call, directory) {
  const { objects } = await renderSource(readSource(fromValue({ directory })), call);
  return objects.map(({ doc }) => toValue(doc));
}

describe('a plain directory', () => {
  test.each(Object.entries(FOLDERS))('%s', async (_, [files, directory, result]) => {
    const objects = objectsOf(callFor(inApp(files)), directory);
    if (result instanceof RegExp) await expect(objects).rejects.toThrow(result);
    else expect((await objects).map(({ metadata }) => metadata.name)).toEqual(result);
  });

  test('is read by the rules of YAML 1.1', async () => {
    expect((await render(callFor(inApp(FOLDERS['yaml-1.1'][0]))))[0]).toMatchObject({
      x: [true, 'no', 'on', false, 493, 10, '1:30', '2001-02-03', 1.5, 1000, null, { a: null }],
      true: 1,
      y: 2,
      16: 3,
      z: 2,
      merged: { k: false, l: 1 },
    });
  });

  test('follows a symlink to a file, but none to a folder or out of the repository', async () => {
    const links = { 'a.yaml': { link: '../shared/a.yaml' }, b: { link: '../shared' }, 'c.yaml': { link: 'gone' } };
    const callWith = (more) =>
      callFor({}, {}, { files: diskTree(testFolder({ 'shared/a.yaml': MANIFEST, ...inApp({ ...links, ...more }) })) });
    expect(await objectsOf(callWith({ loop: { link: '.' } }), { recurse: true })).toHaveLength(1);
    await expect(generate(callWith({ 'd.yaml': { link: '../../d.yaml' } }))).rejects.toThrow('leaves the repository');
  });

  test('refuses a glob that Argo CD would take to match nothing', async () => {
    const call = callFor({ 'app/a.yaml': MANIFEST });
    await expect(objectsOf(call, { include: '[a.yaml' })).rejects.toThrow('has a [ that is not closed');
  });

  test("marks a Secret's values", async () => {
    const { objects } = await generate(callFor({ 'app/a.yaml': 'kind: Secret\nstringData: {a: b}' }));
    expect(nodeAt(objects[0].doc, 'stringData', 'a').secret).toBe('value');
  });
});

describe('the plugin, in a folder without a kustomization', () => {
  test.each([
    [{ 'a.jsonnet': '{}' }, {}, 'app/a.jsonnet is Jsonnet'],
    [{ 'Chart.yaml': 'name: a' }, {}, 'is a Helm chart'],
    [{ 'package.json': '{"name": "a"}' }, {}, 'app/package.json:1: a Kubernetes object with a kind'],
    [{ 'kustomisation.yaml': 'resources: [a.yaml]' }, {}, 'app has no kustomization.yaml'],
    [{ 'Kustomization.yaml': 'kind: Kustomization\nresources: [a.yaml]' }, {}, 'app has no kustomization.yaml'],
    [{}, { images: ['a:1'] }, 'which the parameter images needs'],
    [{ 'b.yaml': 'kind: Secret\nsops: {mac: x}' }, { sops: 'all' }, 'which decrypting this file needs'],
    [{ 'a.yaml': '' }, {}, 'gives no objects'],
  ])('refuses %j with %j', async (files, parameters, message) => {
    const call = callFor(inApp({ 'a.yaml': MANIFEST, ...files }), parameterVariable(parameters));
    await expect(generate(call)).rejects.toThrow(message);
  });

  test("takes Flux's Kustomizations, and parameters that change nothing", async () => {
    const flux = 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}';
    const env = parameterVariable({ strict: 'true', forceCommonLabels: 'true', namePrefix: '', kubeVersion: '1.33' });
    expect(await render(callFor({ 'app/kustomizations.yaml': flux }, env))).toHaveLength(1);
  });

  test('warns of a file that is left out, and of variables that stay unfilled', async () => {
    const files = { 'app/a.yaml': `${MANIFEST}data: {a: "\${A}"}`, 'app/b.yaml': 'kind: Pod\nspec: [' };
    const { warnings } = await generate(callFor(files, parameterVariable({ substitute: 'true' })));
    expect(warnings.map(({ place }) => place.source.name)).toEqual(['app/b.yaml', 'app/a.yaml']);
  });

  test('warns of an encrypted file, which is deployed as it is', async () => {
    const value = `ENC[AES256_GCM,data:YQ==,iv:${'A'.repeat(44)},tag:${'A'.repeat(24)},type:str]`;
    const { warnings } = await generate(callFor({ 'app/a.yaml': `kind: Secret\nstringData: {a: "${value}"}` }));
    expect(warnings).toMatchObject([{ code: 'ciphertext', hint: expect.stringContaining('in a kustomization') }]);
  });
});
