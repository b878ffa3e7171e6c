import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { configMap, MARK, namesOf, silentServer, smallApp } from '../support/apps.js';
import { gitServer, repository } from '../support/git-server.js';
import { testFolder } from '../support/host.js';
import { loadSettings, runLoad } from '../support/load.js';
import { processUse } from '../support/process-use.js';
import { busyWorkers, eventually, FUNCTIONS, holdWorker, slowFile, testSidecar } from '../support/sidecar.js';

const failureOf = (reply) => reply.catch((error) => error);

async function expectNothingLeft(sidecar) {
  await busyWorkers(sidecar, 0);
  await eventually(async () => (await sidecar.metric('kustard_requests_fetching')) === 0);
  await eventually(() => processUse(sidecar.child.pid).children === 0);
  await eventually(() => readdirSync(sidecar.tempDir).length === 0);
  expect(namesOf(await sidecar.named.generate(smallApp()))).toEqual(['one']);
}

describe('load', () => {
  test('50 clients with good and bad apps each get their own answer, and leave nothing', async () => {
    const sidecar = await testSidecar({ ...loadSettings(testFolder()), KUSTARD_WORKERS: '2' });
    const { descriptors } = processUse(sidecar.child.pid);
    const outcome = await runLoad(sidecar.socketDir, { clients: 50, requests: 390 });
    expect(outcome).toEqual({ right: 390, wrong: [], failed: [] });
    // Two more workers may have started, each with an event loop.
    await eventually(() => processUse(sidecar.child.pid).descriptors <= descriptors + 12);
    await expectNothingLeft(sidecar);
  });

  test.each(['SIGTERM', 'SIGKILL'])('%s under load gives no wrong answer, and a restart serves', async (signal) => {
    const [home, settings] = [testFolder(), loadSettings(testFolder())];
    const sidecar = await testSidecar(settings, { home });
    const onReply = (done) => done === 40 && sidecar.child.kill(signal);
    const { wrong, failed } = await runLoad(sidecar.socketDir, { clients: 20, requests: 130, onReply });
    expect(wrong).toEqual([]);
    expect(failed.filter((text) => !/^(UNAVAILABLE|CANCELLED)/.test(text))).toEqual([]);
    expect(await sidecar.exited).toBe(signal === 'SIGTERM' ? 0 : signal);
    const again = await testSidecar(settings, { home });
    expect((await runLoad(again.socketDir, { clients: 5, requests: 26 })).right).toBe(26);
  });

  test('a full queue refuses builds, and still answers discovery and probes', async () => {
    const sidecar = await testSidecar({ ...FUNCTIONS, KUSTARD_WORKERS: '1', KUSTARD_MAX_QUEUE: '1' });
    const held = holdWorker(sidecar.connect());
    await busyWorkers(sidecar, 1);
    const queued = sidecar.named.generate(smallApp('queued'));
    await eventually(() => sidecar.metric('kustard_queue_length'));
    expect(await failureOf(sidecar.named.generate(smallApp()))).toMatchObject({
      status: 'RESOURCE_EXHAUSTED',
      message: expect.stringContaining('KUSTARD_MAX_QUEUE'),
    });
    expect((await sidecar.discovery.match(smallApp('a', MARK))).isSupported).toBe(true);
    expect(await sidecar.metric('kustard_requests_total{method="generate",result="refused"}')).toBe(1);
    held.vanish();
    expect(namesOf(await queued)).toEqual(['queued']);
    await expectNothingLeft(sidecar);
  });
});

describe('a git server that hangs', () => {
  test.each([
    ["the caller's deadline", {}, { deadlineMs: 2500 }, /deadline/i],
    ['the limit timeout', { KUSTARD_TIMEOUT: '2' }, {}, 'KUSTARD_TIMEOUT'],
  ])('holds up no other app, and is left at %s', async (_, env, call, text) => {
    const [sidecar, git] = [await testSidecar(env), await silentServer()];
    onTestFinished(git.close);
    const hanging = failureOf(sidecar.named.generate(git.app, call));
    await eventually(git.connections);
    expect(namesOf(await sidecar.named.generate(smallApp()))).toEqual(['one']);
    expect(await hanging).toMatchObject({ status: 'DEADLINE_EXCEEDED', message: expect.stringMatching(text) });
    await eventually(() => git.connections() === 0);
    await expectNothingLeft(sidecar);
  });
});

test('timeout ends a build in the middle of one long step', async () => {
  const sidecar = await testSidecar({ KUSTARD_TIMEOUT: '1', KUSTARD_WORKER_MEMORY: '2Gi' });
  const app = { ...smallApp(), 'map.yaml': slowFile() };
  expect(await failureOf(sidecar.named.generate(app))).toMatchObject({
    status: 'DEADLINE_EXCEEDED',
    message: expect.stringMatching(/while the build ran.*KUSTARD_TIMEOUT/),
  });
  await busyWorkers(sidecar, 0);
});

test('a build that exhausts its worker costs only itself', async () => {
  const sidecar = await testSidecar({ KUSTARD_WORKER_MEMORY: '32Mi' });
  const objects = Array.from({ length: 90_000 }, (_, index) => configMap(`m${index}`)).join('---\n');
  expect(await failureOf(sidecar.named.generate({ ...smallApp(), 'map.yaml': objects }))).toMatchObject({
    status: 'RESOURCE_EXHAUSTED',
    message: expect.stringContaining('KUSTARD_WORKER_MEMORY'),
  });
  await expectNothingLeft(sidecar);
  expect(await sidecar.metric('kustard_worker_restarts_total')).toBe(1);
});

describe('the cache folder', () => {
  async function remoteApp() {
    const root = testFolder();
    const { first } = repository(join(root, 'base'), smallApp('remote'));
    const { url } = await gitServer(root);
    return { 'kustomization.yaml': `resources:\n- ${url}/base.git?ref=${first}\n` };
  }

  test('need not be writable', async () => {
    const sidecar = await testSidecar({ KUSTARD_CACHE_DIR: '/dev/null/cache' });
    expect(namesOf(await sidecar.named.generate(await remoteApp()))).toEqual(['remote']);
    await expectNothingLeft(sidecar);
  });

  test('may be damaged', async () => {
    const [cache, app] = [testFolder(), await remoteApp()];
    const sidecar = await testSidecar({ KUSTARD_CACHE_DIR: cache });
    await sidecar.named.generate(app);
    const entries = readdirSync(cache, { recursive: true }).map((name) => join(cache, name));
    const files = entries.filter((path) => statSync(path).isFile());
    expect(files).not.toEqual([]);
    for (const path of files) truncateSync(path, statSync(path).size >> 1);
    expect(namesOf(await sidecar.named.generate(app))).toEqual(['remote']);
  });
});
