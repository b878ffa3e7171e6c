import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { announce } from '../../src/argocd/plugin.js';
import { expandBuildVariables } from '../../src/argocd/variables.js';
import { APP_SETTINGS } from '../../src/settings/table.js';
import { diskTree } from '../../src/sources/trees/disk.js';
import { configMap, DEPLOYMENT, objectsIn, PROJECT } from '../support/cli.js';
import { installed, testFolder } from '../support/host.js';
import { callFor, parameterVariable, render } from './call.js';

const hasKustomize = installed('kustomize');
const component = (name: string) => `kind: Component\ncommonAnnotations: {${name}: "on"}\n`;
const app = (fields = '') => ({
  'app/kustomization.yaml': `resources: [web.yaml]\n${fields}`,
  'app/web.yaml': DEPLOYMENT,
  'parts/a/kustomization.yaml': component('a'),
  'parts/b/kustomization.yaml': component('b'),
});
const BUILD = { ARGOCD_APP_NAME: 'shop', ARGOCD_APP_REVISION: 'abc', ARGOCD_ENV_X: 'x', HOME: '/home/argocd' };

async function deployment(fields: string, parameters: Parameters<typeof parameterVariable>[0]) {
  return (await render(callFor(app(fields), { ...BUILD, ...parameterVariable(parameters) })))[0];
}

/** Each row: the kustomization's fields, the parameters, and the `kustomize edit` that Argo CD runs for them. */
const EDITS = [
  ['namePrefix: old-', { namePrefix: 'new-' }, 'set nameprefix new-'],
  ['nameprefix: old-', { namePrefix: 'new-' }, 'set nameprefix new-'],
  ['', { nameSuffix: '2', namePrefix: '' }, 'set namesuffix 2'],
  ['namespace: a', { namespace: 'b' }, 'set namespace b'],
  ['', { images: ['nginx:1.10'] }, 'set image nginx:1.10'],
  ['', { images: ['nginx=reg:5000/web'] }, 'set image nginx=reg:5000/web'],
  ['', { images: ['nginx=web:2@sha256:ab'] }, 'set image nginx=web:2@sha256:ab'],
  ['', { images: ['nginx:2', 'nginx@sha256:ab'] }, 'set image nginx:2 nginx@sha256:ab'],
  ['images: [{name: nginx, newName: web, newTag: a}]', { images: ['nginx:b'] }, 'set image nginx:b'],
  ['images: [{name: nginx, newName: web, newTag: a}]', { images: ['nginx=*:b'] }, 'set image nginx=*:b'],
  ['imageTags: [{name: nginx, newTag: a}]', { images: ['nginx=web:*'] }, 'set image nginx=web:*'],
  ['images: [{name: web, newTag: z}]', { images: ['nginx=web:*'] }, 'set image nginx=web:*'],
  ['replicas: [{name: web, count: 2}]', { replicas: { web: '0' } }, 'set replicas web=0'],
  ['', { replicas: ['web=3'] }, 'set replicas web=3'],
  ['commonLabels: {a: b}', { commonLabels: { c: '"1"' } }, 'add label c:"1"'],
  ['commonLabels: {a: b}', { commonLabels: { a: 'c' }, forceCommonLabels: 'true' }, 'add label --force a:c'],
  ['', { commonLabels: { a: 'yes' }, labelWithoutSelector: 'true' }, 'add label --without-selector a:yes'],
  [
    'labels: [{pairs: {a: b}}, {pairs: {c: d}, includeTemplates: true}]',
    { commonLabels: { a: 'e' }, labelWithoutSelector: 'true', labelIncludeTemplates: 'true' },
    'add label --without-selector --include-templates a:e',
  ],
  ['', { commonAnnotations: { a: '$ARGOCD_APP_NAME' } }, 'add annotation a:$ARGOCD_APP_NAME'],
  ['components: [../parts/a]', { components: ['../parts/*'] }, 'add component ../parts/*'],
] as const;

describe.skipIf(!hasKustomize)('options give what kustomize edit gives (needs kustomize)', () => {
  test.each(EDITS)('%s with %j', async (fields, parameters, edit) => {
    const options = { cwd: join(testFolder(app(fields)), 'app'), encoding: 'utf8', stdio: 'pipe' } as const;
    execFileSync('kustomize', ['edit', ...edit.split(' ')], options);
    const [native] = objectsIn(execFileSync('kustomize', ['build'], options));
    expect(await deployment(fields, parameters)).toEqual(native);
  });
});

describe('options', () => {
  test('build variables are expanded in images and labels, and in annotations on request', async () => {
    const { metadata, spec } = await deployment('', {
      images: ['nginx:${ARGOCD_APP_REVISION}'],
      commonLabels: { owner: '$ARGOCD_APP_NAME' },
      commonAnnotations: { note: '$ARGOCD_APP_NAME $HOME$X$ARGOCD_ENV_X $$1' },
      commonAnnotationsEnvsubst: 'true',
    });
    expect(spec.template.spec.containers[0].image).toBe('nginx:abc');
    expect(metadata).toMatchObject({ labels: { owner: 'shop' }, annotations: { note: 'shop x $1' } });
  });

  test.each([
    ['a$', 'a$'],
    ['$ a $/', '$ a $/'],
    ['${}a${b', 'ab'],
    ['$1a', 'a'],
    ['$$ARGOCD_APP_NAME', '$ARGOCD_APP_NAME'],
  ])('%s expands as in Go', (text, expanded) => {
    expect(expandBuildVariables(text, new Map(Object.entries(BUILD)))).toBe(expanded);
  });

  test("patches come after the kustomization's own, as entries or as a list", async () => {
    const patch = (op: string) => ({ target: { kind: 'Deployment' }, patch: `- ${op}` });
    const own = JSON.stringify(patch('{op: add, path: /order, value: [own]}'));
    const add = (value: string) => patch(`{op: add, path: /order/-, value: ${value}}`);
    const patches = [JSON.stringify(add('a')), JSON.stringify([add('b'), add('c')])];
    expect((await deployment(`patches: [${own}]`, { patches })).order).toEqual(['own', 'a', 'b', 'c']);
  });

  test('missing components are skipped on request', async () => {
    const components = ['../parts/gone', 'https://git.example/x.git', '../../outside', '../parts/b'];
    const { metadata } = await deployment('', { components, ignoreMissingComponents: 'true' });
    expect(metadata.annotations).toEqual({ b: 'on' });
  });

  test("the manual's example renders", async () => {
    const [, example] = /```yaml\n([^`]*)```/.exec(readFileSync(join(PROJECT, 'docs/settings.md'), 'utf8'));
    const env = {
      ARGOCD_APP_PARAMETERS: JSON.stringify(parse(example).plugin.parameters),
      ARGOCD_APP_REVISION_SHORT: 'abc',
    };
    const objects = await render(callFor({}, env, { files: diskTree(PROJECT), path: 'examples/shop/base' }));
    for (const part of ['"type":"NodePort"', '"replicas":2', 'shop/web:abc'])
      expect(JSON.stringify(objects)).toContain(part);
  });

  test.each([
    [{ nameprefx: 'a' }, /parameter nameprefx is unknown/, 'Did you mean namePrefix?'],
    [{ 'enable-helm': 'true' }, /only the operator/, 'KUSTARD_ENABLE_HELM'],
    [{ 'enable-exec': '' }, /only the operator/, 'KUSTARD_ENABLE_EXEC'],
    [{ version: 'v5' }, /does not apply/, 'compat'],
    [{ strict: 'yes' }, /strict must be true or false/, ''],
    [{ strict: ['true'] }, /strict takes a string/, ''],
    [{ images: { nginx: '2' } }, /images takes an array/, ''],
    [{ images: ['nginx'] }, /^parameter images:1: .*changes nothing/, 'name:tag'],
    [{ replicas: { web: 'two' } }, /count of web must be a whole number/, ''],
    [{ replicas: ['web'] }, /replicas takes a map/, ''],
    [{ commonLabels: { a: 'c' } }, /^app\/kustomization.yaml:2: .* sets a/, 'forceCommonLabels'],
    [{ commonLabels: { b: 'c' }, labelIncludeTemplates: 'true' }, /needs labelWithoutSelector/, ''],
    [{ patches: ['kind: Deployment'] }, /needs a patch or a path/, 'target'],
    [{ components: ['../parts/gone'] }, /^parameter components:1: /, ''],
  ])('refuses %j', async (parameters, message, hint) => {
    const error = await deployment('commonLabels: {a: b}', parameters).catch((refusal) => refusal);
    expect(error.message).toMatch(message);
    expect(error.hint ?? '').toContain(hint);
  });

  test.each(['{', '{}', '[1]', '[{}]', '[{"name":"strict","string":true}]', '[{"name":"images","array":[1]}]'])(
    'refuses ARGOCD_APP_PARAMETERS=%s',
    (json) => expect(render(callFor(app(), { ARGOCD_APP_PARAMETERS: json }))).rejects.toThrow('not a JSON array'),
  );

  test('refuses a parameter that is given twice', async () => {
    const json = '[{"name":"namespace","string":"a"},{"name":"namespace","string":"b"}]';
    await expect(render(callFor(app(), { ARGOCD_APP_PARAMETERS: json }))).rejects.toThrow('given twice');
  });
});

describe('settings', () => {
  const EMPTY = { 'app/kustomization.yaml': 'resources: []\n' };

  test('an empty result is refused unless allowed, and a parameter has the last word', async () => {
    await expect(render(callFor(EMPTY))).rejects.toThrow(/^app\/kustomization.yaml:1: .*no objects/);
    expect(await render(callFor(EMPTY, parameterVariable({ 'allow-empty': 'true' })))).toEqual([]);
    const allowed = { settings: { 'allow-empty': true } };
    expect(await render(callFor(EMPTY, parameterVariable({ 'allow-empty': '' }), allowed))).toEqual([]);
    await expect(render(callFor(EMPTY, parameterVariable({ 'allow-empty': 'false' }), allowed))).rejects.toThrow();
  });

  test("substitute reads the Application's variables, and none of the sidecar's", async () => {
    const data = 'data:\n  text: ${X} ${ARGOCD_APP_NAME} ${KUBE_VERSION} ${HOME:=-} ${KUBE_TOKEN:=-}\n';
    const files = { 'app/kustomization.yaml': 'resources: [a.yaml]\n', 'app/a.yaml': configMap('a', data) };
    const env = { ...BUILD, KUBE_VERSION: '1.33', KUBE_TOKEN: 'private', ARGOCD_ENV_ARGOCD_APP_NAME: 'forged' };
    const [object] = await render(callFor(files, { ...env, ...parameterVariable({ substitute: 'true' }) }));
    expect(object.data.text).toBe('x shop 1.33 - -');
  });
});

describe('announcements', () => {
  const FIELDS = `metadata: {annotations: {kustard/compat: "true"}}
namePrefix: eu-
images: [{name: nginx, newName: web, newTag: "2"}]
replicas: [{name: web, count: 2}]
commonLabels: {a: b}
components: [../parts/a]
patches: [{target: {kind: Deployment}, patch: "- {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: B}}"}]
`;
  const valuesOf = (call) =>
    Object.fromEntries(announce(call).map(({ name, string, array, map }) => [name, string ?? array ?? map]));

  test("give every setting a title, a tooltip and the app's value", () => {
    const call = callFor(app(FIELDS), {}, { defaults: { strict: true, compat: false } });
    expect(announce(call).every(({ title, tooltip }) => title && tooltip)).toBe(true);
    expect(Object.keys(valuesOf(call))).toEqual(expect.arrayContaining(Object.keys(APP_SETTINGS)));
    expect(valuesOf(call)).toMatchObject({
      compat: 'true',
      strict: 'true',
      'name-tracking': 'off',
      namePrefix: 'eu-',
      images: ['nginx=web:2'],
      replicas: { web: '2' },
      commonLabels: { a: 'b' },
    });
  });

  test('change nothing when the UI sends them all back', async () => {
    expect(await deployment(FIELDS, valuesOf(callFor(app(FIELDS))))).toEqual(await deployment(FIELDS, {}));
  });

  test('leave out what would come back changed', async () => {
    const fields = `metadata: {annotations: {kustard/substitute: "true"}}
images: [{name: nginx, newTag: "\${X}"}]
replicas:
- name: web
  count: \${N:=2}
commonLabels: {a: "\${X}", b: c}
commonAnnotations: {a: '"quoted"'}
`;
    const values = valuesOf(callFor(app(fields)));
    expect(values.commonLabels).toEqual({ b: 'c' });
    expect(await deployment(fields, values)).toEqual(await deployment(fields, {}));
  });

  test('leave out components that may hold a password', () => {
    const fields = 'components: [../parts/a, "https://a:b@git.example/c/d", "git+https://a:b@git.example/c/d"]';
    expect(valuesOf(callFor(app(fields))).components).toEqual(['../parts/a']);
  });

  test('still come for an app that does not build', () => {
    const call = callFor({ 'app/kustomization.yaml': 'a: [' }, parameterVariable({ unknown: 'x' }));
    expect(valuesOf(call)).toMatchObject({ 'name-tracking': 'generated', images: [] });
  });
});
