import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { documents, find } from '../deploy/manifests.js';
import { configMap, namesOf } from '../support/apps.js';
import { CLUSTER_PROGRAMS } from '../support/cluster.js';
import { startArgoCd } from '../support/cluster-argo-cd.js';
import { repository } from '../support/git-server.js';
import { installed, testFolder, writeTree } from '../support/host.js';
import { ARGOCD_BIN } from '../support/repo-server.js';

if (!ARGOCD_BIN) console.warn('ARGOCD_BIN is not set: the tests with a real application controller are skipped');

const SETTINGS = 'shop/base/web/settings.env';
const NAMED = { plugin: { name: 'kustard' } };
const IN_PLACE = { kustomize: { version: 'kustard' } };

function shopRepository(more = {}) {
  const folder = testFolder();
  cpSync('examples/shop', join(folder, 'shop'), { recursive: true });
  const repo = repository(folder, more);
  return { ...repo, web: { repoURL: `file://${folder}`, targetRevision: 'main', path: 'shop/base/web' } };
}

const inDollars = () => ({ [SETTINGS]: readFileSync(join('examples', SETTINGS), 'utf8').replace('EUR', 'USD') });

describe.skipIf(!ARGOCD_BIN || !CLUSTER_PROGRAMS.every(installed))('a whole Argo CD', { timeout: 150_000 }, () => {
  let argo: Awaited<ReturnType<typeof startArgoCd>>;
  beforeAll(async () => {
    argo = await startArgoCd();
  }, 240_000);
  afterAll(() => argo?.stop());

  const live = async (kind, namespace) => (await argo.cluster.get(kind, `--namespace=${namespace}`)).items;
  const webContainer = async (namespace, name = 'web') =>
    find(await live('deployments', namespace), 'Deployment', name).spec.template.spec.containers.find(
      (container) => container.name === 'web',
    );

  test('syncs the shop through the sidecar, and prunes the old ConfigMap after an edit', async () => {
    const { web, commit } = shopRepository();
    const source = { ...web, path: 'shop/overlays/production', ...NAMED };
    const annotations = { 'argocd.argoproj.io/manifest-generate-paths': '.;../../base;../../components' };
    async function settings() {
      const [map, ...others] = await live('configmaps', 'shop-production');
      const { env } = await webContainer('shop-production', 'prod-web');
      expect(others).toEqual([]);
      expect(env).toContainEqual({ name: 'JOB_CONFIGMAP', value: map.metadata.name });
      return map;
    }

    await argo.addApplication('shop', { source }, { namespace: 'shop-production', annotations });
    expect((await argo.synced('shop')).sourceType).toBe('Plugin');
    const old = await settings();
    expect(old.data).toMatchObject({ GREETING: 'Welcome to the shop', CURRENCY: 'EUR' });

    const revision = commit(inDollars());
    await argo.refresh('shop');
    const { operationState } = await argo.synced(
      'shop',
      (status) => status.operationState.syncResult.revision === revision,
    );
    expect(operationState.syncResult.resources).toContainEqual(
      expect.objectContaining({ kind: 'ConfigMap', name: old.metadata.name, status: 'Pruned' }),
    );
    expect((await settings()).data.CURRENCY).toBe('USD');
  });

  test("keeps `argocd app set` in kustomize's place", async () => {
    await argo.addApplication('in-place', { source: { ...shopRepository().web, ...IN_PLACE } });
    await argo.synced('in-place');
    expect((await live('configmaps', 'in-place'))[0].data.GREETING).toBe('Welcome to the shop');

    const image = 'registry.example/shop/web:9.0.0';
    await argo.argocd(['app', 'set', 'in-place', `--kustomize-image=${image}`]);
    await argo.synced('in-place', (status) => status.operationState.syncResult.source.kustomize.images);
    expect((await webContainer('in-place')).image).toBe(image);
  });

  test('gives each of several sources its own way of running', async () => {
    const { web } = shopRepository({ 'plain/map.yaml': configMap('plain') });
    const sources = [
      { ...web, plugin: { name: 'kustard', parameters: [{ name: 'namePrefix', string: 'a-' }] } },
      { ...web, kustomize: { version: 'kustard', namePrefix: 'b-' } },
      { ...web, path: 'plain' },
    ];
    await argo.addApplication('sources', { sources });
    expect((await argo.synced('sources')).sourceTypes).toEqual(['Plugin', 'Kustomize', 'Directory']);
    expect(namesOf(await live('deployments', 'sources'))).toEqual(['a-web', 'b-web']);
    expect(namesOf(await live('configmaps', 'sources'))).toContain('plain');
  });

  test.each([
    ['hydrated-sidecar', NAMED],
    ['hydrated-in-place', IN_PLACE],
  ])("has the Source Hydrator commit kustard's objects: %s", async (name, section) => {
    const { web, git } = shopRepository();
    const sourceHydrator = { drySource: { ...web, ...section }, syncSource: { targetBranch: 'rendered', path: 'web' } };
    await argo.addApplication(name, { sourceHydrator });
    await argo.synced(name);
    const committed = documents(git('show', 'rendered:web/manifest.yaml')).find(({ kind }) => kind === 'ConfigMap');
    expect(committed.data.GREETING).toBe('Welcome to the shop');
    expect(namesOf(await live('configmaps', name))).toEqual([committed.metadata.name]);
  });

  test.each([
    ['diff-sidecar', NAMED],
    ['diff-in-place', IN_PLACE],
  ])('shows a commit, and files on disk, with `argocd app diff`: %s', async (name, section) => {
    const { web, folder, git, commit } = shopRepository();
    await argo.addApplication(name, { source: { ...web, ...section } });
    await argo.synced(name);
    const diff = (...args) =>
      argo.argocd(['app', 'diff', name, ...args], { cwd: folder }).catch(({ stdout, stderr }) => stdout + stderr);
    const local = [`--local=${folder}`, '--server-side-generate'];
    const CHANGE = /^> +CURRENCY: USD$/m;

    expect(await diff(...local)).toContain('settings.env');
    expect(await diff(...local, '--local-include=*')).toBe('');
    git('switch', '--create', 'dollars');
    writeTree(folder, inDollars());
    expect(await diff(...local, '--local-include=*')).toMatch(CHANGE);
    expect(await diff(`--revision=${commit({})}`)).toMatch(CHANGE);
  });
});
