import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { below, configMap, namesOf, smallApp } from '../support/apps.js';
import { gitServer, repository } from '../support/git-server.js';
import { installed, testFolder, writeTree } from '../support/host.js';
import { ARGOCD_BIN, startRepoServer } from '../support/repo-server.js';
import { FILES, NATIVE_OPTIONS } from './repository.js';

if (!ARGOCD_BIN) console.warn("ARGOCD_BIN is not set: the tests in kustomize's place are skipped");

const { 'labels without selectors': _, ...TOGETHER } = NATIVE_OPTIONS;
const OPTIONS = {
  ...NATIVE_OPTIONS,
  'labels on no template': { commonLabels: { tier: 'x' }, labelWithoutSelector: true },
  'awkward text': {
    namePrefix: '1-',
    images: [`nginx@sha256:${'a'.repeat(64)}`, 'redis:7.10'],
    commonLabels: { on: 'yes', mode: '0755' },
    commonAnnotations: {
      url: 'https://a.example/b?c=d,e:f',
      literal: '$ARGOCD_APP_NAME',
      empty: '',
      lines: 'a\nb: #c',
    },
  },
  'all at once': Object.assign({}, ...Object.values(TOGETHER)),
};

const REFUSED = {
  'a label that exists': { commonLabels: { team: 'b' } },
  'an annotation that exists': { commonAnnotations: { owner: 'b' } },
  'an image without a change': { images: ['nginx'] },
  'templates with selectors': { commonLabels: { tier: 'x' }, labelIncludeTemplates: true },
  'a missing component': { components: ['../absent'] },
};

const MORE_FILES = {
  'overridden/kustomization.yaml': 'resources: [../base]\n',
  'overridden/.argocd-source.yaml': stringify({ kustomize: { namePrefix: 'all-', images: ['nginx:1.26'] } }),
  'overridden/.argocd-source-shop.yaml': stringify({ kustomize: { images: ['nginx:1.27'] } }),
  'moved/kustomization.yaml': 'resources: [../values]\n',
  'moved/.argocd-source.yaml': stringify({ kustomize: { version: 'kustard' } }),
  'charted/kustomization.yaml': 'helmCharts: [{name: facts, releaseName: facts}]\n',
  'charted/charts/facts/Chart.yaml': 'apiVersion: v2\nname: facts\nversion: 1.0.0\n',
  'charted/charts/facts/values.yaml': '{}\n',
  'charted/charts/facts/templates/map.yaml': configMap(
    'facts',
    '"{{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.APIVersions.Has "a.example/v1" }}"',
  ),
  'sibling/kustomization.yaml': 'resources: [../plain/map.yaml]\n',
};

const UNRESTRICTED = '--load-restrictor LoadRestrictionsNone';

describe.skipIf(!ARGOCD_BIN || !installed('kustomize'))("kustard in kustomize's place", () => {
  let [home, repoURL, argo] = [];
  const native = (path, kustomize = {}, rest = {}) => argo.generate({ repoURL, path, kustomize, ...rest });
  const ours = (path, kustomize = {}, rest = {}) => native(path, { ...kustomize, version: 'kustard' }, rest);
  async function expectEqual(...source) {
    const { objects } = await native(...source);
    expect((await ours(...source)).objects).toEqual(objects);
    return objects;
  }

  beforeAll(async () => {
    home = mkdtempSync(join(tmpdir(), 'kustard-test-'));
    writeTree(home, below('outside', smallApp('outside')));
    const climb = `${'../'.repeat(20)}${home}/outside`;
    repository(join(home, 'repo'), {
      ...FILES,
      ...MORE_FILES,
      'outside-file/kustomization.yaml': `resources: [${home}/outside/map.yaml]\n`,
      'outside-base/kustomization.yaml': `resources: [${climb}]\n`,
    });
    repoURL = `file://${home}/repo`;
    argo = await startRepoServer(join(home, 'plugins'));
  });
  afterAll(async () => {
    await argo?.stop();
    rmSync(home, { recursive: true, force: true });
  });

  test.each(['shop', 'linked'])("gives native kustomize's objects for %s", async (path) => {
    expect(await expectEqual(path)).not.toEqual([]);
  });

  test.each(Object.entries(OPTIONS))('takes the options as native kustomize does: %s', async (_, options) => {
    expect(await expectEqual('shop', options)).not.toEqual((await native('shop')).objects);
  });

  test.each(Object.entries(REFUSED))('refuses what native kustomize refuses: %s', async (_, options) => {
    await expect(native('shop', options)).rejects.toThrow();
    await expect(ours('shop', options)).rejects.toThrow(/bin\/kustomize edit /);
  });

  test.skipIf(!installed('helm')).each([
    [{}, 'v1.33.0 false'],
    [{ kubeVersion: '1.31.2', apiVersions: ['a.example/v1'] }, 'v1.31.2 true'],
  ])("gives Helm the cluster's versions, or the Application's: %j", async (options, facts) => {
    const [map] = await expectEqual('charted', options, { buildOptions: '--enable-helm' });
    expect(map.data.key).toBe(facts);
  });

  test('takes override files', async () => {
    const deployment = (await expectEqual('overridden', { nameSuffix: '-eu' })).at(-1);
    expect(deployment.metadata.name).toBe('all-web-eu');
    expect(deployment.spec.template.spec.containers[0].image).toBe('nginx:1.27');
  });

  test('has the fixes, and keeps the meaning of awkward values', async () => {
    expect((await native('values')).objects[0].data.SAMPLE).toBe('"Sample var"');
    const { sourceType, objects, manifests } = await ours('values');
    expect(sourceType).toBe('Kustomize');
    expect(objects[0].data).toEqual({ SAMPLE: 'Sample var', ANSWER: 'yes', MODE: '0755' });
    expect(objects[1].spec).toMatchObject({ text: 'on', date: '2024-01-02', exponent: '1e3', html: '<é&😀>' });
    expect(manifests[1]).toContain('"big":9007199254740993');
  });

  test('can be chosen by an override file', async () => {
    expect((await argo.generate({ repoURL, path: 'moved' })).objects[0].data.SAMPLE).toBe('Sample var');
  });

  test("lists the images for the Application's page", async () => {
    const images = await argo.images({ repoURL, path: 'shop', kustomize: { version: 'kustard' } });
    expect(images).toEqual(['mirror/redis:6', 'nginx:1.25']);
  });

  test("shows an error's place in the repository", async () => {
    await expect(ours('broken')).rejects.toThrow(/ broken\/kustomization\.yaml:3: .*mpa\.yaml/);
  });

  test("takes Argo CD's build options", async () => {
    await expect(ours('sibling')).rejects.toThrow('sibling/kustomization.yaml:1');
    expect(namesOf(await expectEqual('sibling', {}, { buildOptions: UNRESTRICTED }))).toEqual(['plain']);
  });

  test.each(['outside-file', 'outside-base'])('reads nothing outside the repository: %s', async (path) => {
    await expect(ours(path, {}, { buildOptions: UNRESTRICTED })).rejects.toThrow(`${path}/kustomization.yaml:1`);
  });

  test("fetches a private base with the app's credentials, and never for an app without them", async () => {
    const root = testFolder();
    const { url } = await gitServer(root, 'team:password');
    const { first } = repository(join(root, 'base'), smallApp('private'));
    const app = { 'kustomization.yaml': `resources:\n- ${url}/base.git?ref=${first}\n` };
    for (const name of ['app', 'stranger']) repository(join(root, name), app);
    const login = { username: 'team', password: 'password' };
    expect(namesOf((await ours('.', {}, { repoURL: `${url}/app.git`, login })).objects)).toEqual(['private']);
    await expect(ours('.', {}, { repoURL: `file://${root}/stranger` })).rejects.toThrow(/yaml:2: .*base\.git/);
  });

  test("renders every app when it is first on PATH, with the repo-server's settings", async () => {
    const forAll = await startRepoServer(join(home, 'plugins'), { KUSTARD_SUBSTITUTE: 'true' }, { inPlace: 'all' });
    onTestFinished(() => forAll.stop());
    expect((await forAll.generate({ repoURL, path: 'values' })).objects[0].data.SAMPLE).toBe('Sample var');
    await expect(forAll.generate({ repoURL, path: 'variables' })).rejects.toThrow('COLOUR');
    const shop = { repoURL, path: 'shop', kustomize: OPTIONS['all at once'] };
    expect((await forAll.generate(shop)).objects).toEqual((await argo.generate(shop)).objects);
  });
});
