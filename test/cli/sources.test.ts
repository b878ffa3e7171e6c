import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parameterVariable } from '../argocd/call.js';
import { silentServer } from '../support/apps.js';
import { demoChart } from '../support/chart-servers.js';
import { DEPLOYMENT, kustard, objectsIn, startKustard } from '../support/cli.js';
import { gitServer, repository } from '../support/git-server.js';
import { installed, testFolder } from '../support/host.js';
import { eventually, slowFile } from '../support/sidecar.js';

test('init fetches remote bases, so that generate need not', async () => {
  const served = testFolder();
  repository(join(served, 'base'), { 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': DEPLOYMENT });
  const server = await gitServer(served);
  const app = testFolder({ 'kustomization.yaml': `resources: ["${server.url}/base.git?ref=main"]\n` });
  const env = { KUSTARD_CACHE_DIR: testFolder() };
  const run = async (command: string) => {
    const child = startKustard([command], app, env);
    const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    return { status, objects: objectsIn(stdout).length, packs: server.packsSent() };
  };
  expect(await run('init')).toEqual({ status: 0, objects: 0, packs: 1 });
  expect(await run('generate')).toEqual({ status: 0, objects: 1, packs: 1 });
});

describe.skipIf(!existsSync('/proc/self')).each(['SIGINT', 'SIGTERM'] as const)('%s', (signal) => {
  /** Node itself handles the other two, so SIGHUP shows whether kustard is catching signals. */
  const isCatching = (pid) => /^SigCgt:.*[13579bdf]$/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));

  test('ends a long build that follows a fetch, and leaves no file', async () => {
    const [served, temp] = [testFolder(), testFolder()];
    repository(join(served, 'base'), { 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': DEPLOYMENT });
    const server = await gitServer(served);
    const app = testFolder({
      'kustomization.yaml': `resources: ["${server.url}/base.git"]\npatches: [{path: long.yaml}]\n`,
      'long.yaml': slowFile(),
    });
    const child = startKustard(['build'], app, { KUSTARD_CACHE_DIR: testFolder(), TMPDIR: temp });
    await eventually(() => server.packsSent() && !isCatching(child.pid));
    child.kill(signal);
    expect([await once(child, 'close'), readdirSync(temp)]).toEqual([[null, signal], []]);
  });

  test('stops a git that waits for a silent host, with its helpers', async () => {
    const [git, temp] = [await silentServer(), testFolder()];
    onTestFinished(git.close);
    const child = startKustard(['build'], testFolder(git.app), { TMPDIR: temp });
    await eventually(git.connections);
    child.kill(signal);
    const [status] = await once(child, 'close');
    expect([status, readdirSync(temp)]).toEqual([128 + constants.signals[signal], []]);
    await eventually(() => git.connections() === 0);
  });
});

describe.skipIf(!installed('helm'))('Helm', () => {
  const app = () =>
    testFolder({
      'kustomization.yaml': 'helmCharts: [{name: demo, releaseName: shop}]\n',
      ...demoChart('charts/demo'),
    });
  const CLUSTER = { KUSTARD_ENABLE_HELM: 'true', KUBE_VERSION: '1.31.0', KUBE_API_VERSIONS: 'a/v1,example.com/v1' };
  const OPERATOR = { ...CLUSTER, KUSTARD_HELM_KUBE_VERSION: '1.32.0', KUSTARD_HELM_API_VERSIONS: 'a/v1' };
  const PARAMETERS = { ...OPERATOR, ...parameterVariable({ kubeVersion: '1.33.0', apiVersions: ['example.com/v1'] }) };

  test.each([
    ["the cluster's versions", CLUSTER, { kube: 'v1.31.0', widgets: 'true' }],
    ["the operator's before the cluster's", OPERATOR, { kube: 'v1.32.0', widgets: 'false' }],
    ["the Application's before the operator's", PARAMETERS, { kube: 'v1.33.0', widgets: 'true' }],
  ])('gets %s', (_, env, data) => {
    expect(objectsIn(kustard(['generate'], app(), env).stdout)).toMatchObject([{ data }]);
  });

  test('comes with plugins, as in kustomize, unless it is switched off', () => {
    expect(kustard(['build', '--enable-alpha-plugins'], app()).status).toBe(0);
    expect(kustard(['build', '--enable-alpha-plugins'], app(), { KUSTARD_ENABLE_HELM: 'false' }).status).toBe(1);
  });
});
