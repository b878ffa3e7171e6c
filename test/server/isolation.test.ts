import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { below, configMap, namesOf, smallApp } from '../support/apps.js';
import { archiveOf } from '../support/archive.js';
import { testFolder, writeTree } from '../support/host.js';
import { FUNCTIONS, functionApp, KUSTARD, testSidecar } from '../support/sidecar.js';

const ONE_WORKER = { KUSTARD_WORKERS: '1' };
const outcomeOf = (reply) => reply.catch((error) => error.message);

/** Each kind of input, with the versions that it can have. The first ones make a working app. */
const VERSIONS = {
  'base/kustomization.yaml': [
    'resources: [web.yaml]\nconfigMapGenerator:\n- {name: env, envs: [a.env], files: [a.txt]}\n',
    'resources: ["w*.yaml"]\nnamePrefix: base-\nconfigMapGenerator:\n- {name: env, envs: [a.env]}\n',
  ],
  'base/web.yaml': [configMap('web', '2024-01-02'), configMap('web', '${X:=none}'), { link: 'other.yaml' }, 'a: [b'],
  'base/other.yaml': [configMap('web', 'linked'), configMap('web', '"linked"')],
  'base/a.env': ['A="1"\n', 'A=2\n', 'export A=3\n'],
  'base/a.txt': ['one', 'two'],
  'app/patch.yaml': [configMap('web').replace('key', 'patched'), configMap('web').replace('key: v', 'more: "w"')],
  'app/kustomization.yaml': [
    'resources: [../base]\npatches: [{path: patch.yaml}]\n',
    'resources: [../base]\nnamespace: a\nmetadata: {annotations: {kustard/env-files: literal}}\n',
    `resources: [../base]
replacements:
- source: {kind: ConfigMap, name: env}
  targets: [{select: {name: web}, fieldPaths: [data.key]}]
`,
  ],
};
const PARAMETERS = [
  { name: 'compat', string: 'true' },
  { name: 'substitute', string: 'true' },
  { name: 'env-files', string: 'dotenv' },
  { name: 'nameSuffix', string: '-x' },
];

const apps = fc.record({
  files: fc.record(Object.fromEntries(Object.entries(VERSIONS).map(([path, all]) => [path, fc.constantFrom(...all)]))),
  parameters: fc.subarray(PARAMETERS),
  env: fc.constantFrom({}, { ARGOCD_ENV_X: 'a' }, { ARGOCD_ENV_X: 'b' }),
});

test('warm equals cold', async () => {
  const [warm, cold] = await Promise.all([testSidecar(ONE_WORKER), testSidecar({ KUSTARD_PARSE_CACHE_SIZE: '0' })]);
  const samples = fc.sample(apps, { seed: 6, numRuns: 150 });
  const outcomes = async ({ named }, order) => {
    const all = new Map();
    for (const app of order) all.set(app, await outcomeOf(named.manifests(app.files, { ...app, path: 'app' })));
    return samples.map((app) => all.get(app));
  };
  // Another order too, so that state outside the cache would show.
  const [fromWarm, fromCold] = await Promise.all([outcomes(warm, samples), outcomes(cold, samples.toReversed())]);
  expect(fromWarm).toEqual(fromCold);
  expect(new Set(fromWarm.filter(Array.isArray).map(String)).size).toBeGreaterThan(30);
  expect(await warm.metric('kustard_parse_cache_total{result="hit"}')).toBeGreaterThan(100);
  expect(await cold.metric('kustard_parse_cache_total{result="hit"}')).toBe(0);
});

test('disk equals archive', async () => {
  const { named } = await testSidecar();
  for (const { files, parameters, env } of fc.sample(apps, { seed: 7, numRuns: 8 })) {
    const root = join(testFolder(), '_cmp_server', 'checkout');
    writeTree(root, files);
    const fromDisk = await promisify(execFile)(process.execPath, [KUSTARD, 'generate'], {
      cwd: join(root, 'app'),
      env: { ...env, TMPDIR: join(root, '../..'), ARGOCD_APP_PARAMETERS: JSON.stringify(parameters) },
    }).then(
      ({ stdout }) => parseAllDocuments(stdout).map((document) => document.toJS()),
      ({ stderr }) => stderr.trimEnd(),
    );
    expect(await outcomeOf(named.generate(files, { path: 'app', parameters, env }))).toEqual(fromDisk);
  }
});

describe('nothing of one request shows in the next', () => {
  test('not its files', async () => {
    const { named } = await testSidecar(ONE_WORKER);
    await named.generate(smallApp());
    await expect(named.generate({ 'kustomization.yaml': smallApp()['kustomization.yaml'] })).rejects.toThrow(
      'map.yaml',
    );
  });

  test("not its variables, and never the sidecar's own", async () => {
    const { named } = await testSidecar({ ...ONE_WORKER, KUSTARD_SUBSTITUTE: 'true', ARGOCD_ENV_X: 'own', X: 'own' });
    const app = { ...smallApp(), 'map.yaml': configMap('a', '${X:=unset}') };
    const key = async (env) => (await named.generate(app, { env }))[0].data.key;
    expect([await key({ ARGOCD_ENV_X: 'first' }), await key({})]).toEqual(['first', 'unset']);
  });

  test("not its settings, and it cannot set the operator's", async () => {
    const { named } = await testSidecar(ONE_WORKER);
    const empty = { 'kustomization.yaml': 'resources: []\n' };
    expect(await named.generate(empty, { parameters: [{ name: 'allow-empty', string: 'true' }] })).toEqual([]);
    await expect(named.generate(empty, { env: { KUSTARD_ALLOW_EMPTY: 'true' } })).rejects.toThrow('no objects');
  });

  test('not its schemas', async () => {
    const { named } = await testSidecar({ ...ONE_WORKER, KUSTARD_CRD_AWARE: 'true' });
    const thing = (name) =>
      `{apiVersion: a.example/v1, kind: Thing, metadata: {name: t}, spec: {parts: [{id: ${name}}]}}`;
    const parts = '{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id], items: {type: object}}';
    const definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.a.example}
spec:
  group: a.example
  names: {kind: Thing, plural: things}
  versions:
  - name: v1
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {parts: ${parts}}}}}}
`;
    const count = async (resources) => {
      const kustomization = `resources: [${resources}]\npatches: [{path: patch.yaml}]\n`;
      const files = {
        'kustomization.yaml': kustomization,
        crd: definition,
        thing: thing('a'),
        'patch.yaml': thing('b'),
      };
      return (await named.generate(files)).find(({ kind }) => kind === 'Thing').spec.parts.length;
    };
    expect([await count('thing'), await count('crd, thing'), await count('thing')]).toEqual([1, 2, 1]);
  });
});

describe('an archive that comes again', () => {
  test('is read once, and serves only a request that has sent all of it', async () => {
    const { named, log } = await testSidecar(ONE_WORKER);
    const archive = archiveOf({ ...below('a', smallApp('a')), ...below('b', smallApp('b')) });
    for (const path of ['a', 'b']) expect(namesOf(await named.generate(archive, { path }))).toEqual([path]);
    const checksum = createHash('sha256').update(archive).digest('hex');
    for (const sent of [Buffer.alloc(0), archive.subarray(0, -1), archiveOf(smallApp())]) {
      await expect(named.generate(sent, { path: 'a', checksum })).rejects.toThrow('does not match its checksum');
    }
    expect(log().slice(1, 3)).toMatchObject([{ archiveReused: false }, { archiveReused: true }]);
  });

  test('shows nothing that a function wrote into its files', async () => {
    const { named } = await testSidecar({ ...ONE_WORKER, ...FUNCTIONS });
    const archive = archiveOf({ ...functionApp(`echo "${configMap('$(cat note)')}"; echo new > note`), note: 'old' });
    for (const _ of ['first', 'again']) expect(namesOf(await named.generate(archive))).toEqual(['old']);
  });
});

test("a function sees the repository on disk and the app's variables, but not the token or other variables", async () => {
  const sidecar = await testSidecar({ ...FUNCTIONS, KUSTARD_API_TOKEN: 'the-token' });
  const seen = '$(cat note)/$ARGOCD_ENV_X/$KUSTARD_API_TOKEN/$NODE_OPTIONS/$GIT_ASKPASS';
  const files = { ...functionApp(`echo "${configMap('seen', seen)}"`), note: 'noted' };
  const env = { ARGOCD_ENV_X: 'x', NODE_OPTIONS: '--no-warnings', GIT_ASKPASS: 'argocd' };
  expect((await sidecar.named.generate(files, { env }))[0].data.key).toBe('noted/x///');
  expect(readdirSync(sidecar.tempDir)).toEqual([]);
});
