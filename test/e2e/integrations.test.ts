import { cpSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { below, namesOf, smallApp } from '../support/apps.js';
import { gitServer, repository } from '../support/git-server.js';
import { testFolder } from '../support/host.js';
import { ARGOCD_BIN, startRepoServer } from '../support/repo-server.js';
import { testSidecar } from '../support/sidecar.js';
import { serve } from '../support/web-server.js';

if (!ARGOCD_BIN) console.warn('ARGOCD_BIN is not set: the tests of integrations are skipped');

async function argoWithSidecar(env = {}) {
  const argo = await startRepoServer((await testSidecar(env)).socketDir);
  onTestFinished(() => argo.stop());
  return argo;
}

/** An app with a remote base, and a proxy that leads only to that base's server. */
async function behindProxy() {
  const root = testFolder();
  const git = await gitServer(root);
  const proxy = await serve((incoming, response) => {
    const { method, headers } = incoming;
    const { pathname, search } = new URL(incoming.url);
    incoming.pipe(
      request(git.url + pathname + search, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  });
  repository(join(root, 'base'), smallApp('remote'));
  repository(join(root, 'app'), { 'kustomization.yaml': `resources:\n- ${git.url}/base.git?ref=main\n` });
  return { git, proxy, app: { repoURL: `file://${root}/app`, path: '.' } };
}

describe.skipIf(!ARGOCD_BIN)('proxies', () => {
  test("in kustomize's place, a remote base goes through the repository's proxy", async () => {
    const { git, proxy, app } = await behindProxy();
    const argo = await argoWithSidecar();
    const { objects } = await argo.generate({ ...app, proxy: proxy.url, kustomize: { version: 'kustard' } });
    expect(namesOf(objects)).toEqual(['remote']);
    expect(proxy.requests).toHaveLength(git.requests.length);
  });

  test("the sidecar uses its own proxy, and never hears of the repository's", async () => {
    const { git, proxy, app } = await behindProxy();
    const source = { ...app, plugin: { name: 'kustard' } };
    await (await argoWithSidecar()).generate({ ...source, proxy: proxy.url });
    expect(proxy.requests).toEqual([]);

    git.requests.length = 0;
    const { objects } = await (await argoWithSidecar({ http_proxy: proxy.url })).generate(source);
    expect(namesOf(objects)).toEqual(['remote']);
    expect(proxy.requests).toHaveLength(git.requests.length);
  });
});

/** Image Updater does not run here. Each case is a change that it makes. */
describe.skipIf(!ARGOCD_BIN)('Image Updater', () => {
  const [name, newTag] = ['registry.example/shop/web', '1.5.0'];
  const kustomization = readFileSync('examples/shop/overlays/production/kustomization.yaml', 'utf8');
  const [, recipe] = /```yaml\n(plugin:\n.*?)```/s.exec(readFileSync('docs/integrations.md', 'utf8'));

  test.each([
    [
      "an override file in kustomize's place",
      { kustomize: { version: 'kustard' } },
      { '.argocd-source-shop.yaml': stringify({ kustomize: { images: [`${name}:${newTag}`] } }) },
    ],
    [
      'a commit to the kustomization',
      { plugin: { name: 'kustard' } },
      { 'kustomization.yaml': kustomization + stringify({ images: [{ name, newTag }] }) },
    ],
    ["a variable in the Application's plugin.env", parse(recipe), {}],
  ])('%s gives the new image', async (_, section, files) => {
    const [folder, path] = [testFolder(), 'overlays/production'];
    cpSync('examples/shop', folder, { recursive: true });
    repository(folder, below(path, files));
    const { manifests } = await (await argoWithSidecar()).generate({ repoURL: `file://${folder}`, path, ...section });
    expect(manifests.join()).toContain(`"image":"${name}:${newTag}"`);
    expect(manifests.join()).toContain('"GREETING":"Welcome to the shop"');
  });
});
