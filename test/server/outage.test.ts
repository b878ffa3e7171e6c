import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bulkyArchive, configMap, namesOf, silentServer, smallApp } from '../support/apps.js';
import { archiveOf } from '../support/archive.js';
import { gitServer, repository } from '../support/git-server.js';
import { testFolder } from '../support/host.js';
import { streamOf } from '../support/plugin-client.js';
import { busyWorkers, eventually, FUNCTIONS, holdWorker, testSidecar } from '../support/sidecar.js';
import { serve } from '../support/web-server.js';

const ONE_WORKER = { ...FUNCTIONS, KUSTARD_WORKERS: '1' };
const using = (url) => ({ 'kustomization.yaml': `resources:\n- ${url}\n` });
const failureOf = (reply) => reply.catch((error) => error);
const fetching = (sidecar, count) =>
  eventually(async () => (await sidecar.metric('kustard_requests_fetching')) === count, `${count} fetches`);

async function silent() {
  const server = await silentServer();
  onTestFinished(server.close);
  return server;
}

async function servedBase() {
  const root = testFolder();
  repository(join(root, 'base'), smallApp('remote'));
  const server = await gitServer(root);
  return { ...server, app: using(`${server.url}/base.git?ref=main`) };
}

/** A file on a server that answers when the test says so. */
async function lateFile(name) {
  const waiting = [];
  const { url } = await serve((_, response) => waiting.push(response));
  return {
    app: using(`${url}/map.yaml`),
    asked: () => eventually(() => waiting.length),
    answer: () => waiting.shift().end(configMap(name)),
  };
}

test('apps on a hanging host hold no worker, and share one look-up and its failure', async () => {
  const [sidecar, git, base] = [await testSidecar(ONE_WORKER), await silent(), await servedBase()];
  const hanging = [1, 2, 3, 4, 5].map((n) =>
    failureOf(sidecar.named.generate(using(`${git.url}//base-${n}?ref=v${n}`))),
  );
  await fetching(sidecar, 5);
  expect(await sidecar.metric('kustard_workers_busy')).toBe(0);
  expect(namesOf(await sidecar.named.generate(smallApp()))).toEqual(['one']);
  expect(namesOf(await sidecar.named.generate(base.app))).toEqual(['remote']);
  await eventually(git.connections);
  expect(git.connections()).toBe(1);
  git.close();
  for (const failure of await Promise.all(hanging)) expect(failure.message).toContain(`cannot fetch ${git.url}`);
});

test('apps that want the same new commit fetch it once', async () => {
  const [sidecar, base] = [await testSidecar(ONE_WORKER), await servedBase()];
  const replies = await Promise.all([1, 2, 3, 4, 5].map(() => sidecar.named.generate(base.app)));
  expect([replies.flatMap(namesOf), base.packsSent()]).toEqual([Array(5).fill('remote'), 1]);
});

test('a build goes on, with its own files, when its remote has answered and its worker is free', async () => {
  const [sidecar, file] = [await testSidecar(ONE_WORKER), await lateFile('late')];
  const app = { 'kustomization.yaml': `${file.app['kustomization.yaml']}patches: [{path: map.yaml}]\n` };
  const reply = sidecar.named.generate({ ...app, 'map.yaml': configMap('late', 'patched') });
  await file.asked();
  await sidecar.named.generate(smallApp('other'));
  const held = holdWorker(sidecar.connect());
  await busyWorkers(sidecar, 1);
  file.answer();
  await fetching(sidecar, 0);
  await held.finish();
  expect(await reply).toMatchObject([{ data: { key: 'patched' } }]);
});

test("a build that waits for a remote outlives a neighbour that exhausts their worker's memory", async () => {
  const [sidecar, file] = [await testSidecar({ ...ONE_WORKER, KUSTARD_WORKER_MEMORY: '48Mi' }), await lateFile('late')];
  const reply = sidecar.named.generate(file.app);
  await file.asked();
  const objects = Array.from({ length: 90_000 }, (_, index) => configMap(`m${index}`)).join('---\n');
  const greedy = await failureOf(sidecar.named.generate({ ...smallApp(), 'map.yaml': objects }));
  expect(greedy.message).toContain('KUSTARD_WORKER_MEMORY');
  file.answer();
  await file.asked();
  file.answer();
  expect(namesOf(await reply)).toEqual(['late']);
});

test('an upload that is slow holds no worker', async () => {
  const sidecar = await testSidecar(ONE_WORKER);
  const parts = streamOf(bulkyArchive(1_500_000), { chunkSize: 32_768 });
  const { stream, reply } = sidecar.connect().open('GenerateManifest');
  await Promise.all(parts.slice(0, -1).map((part) => new Promise((sent) => stream.write(part, sent))));
  expect(namesOf(await sidecar.named.generate(smallApp()))).toEqual(['one']);
  stream.end(parts.at(-1));
  expect((await reply).manifests).toHaveLength(1);
});

test('a deadline says what the request was waiting for', async () => {
  const [sidecar, git] = [await testSidecar({ ...ONE_WORKER, KUSTARD_TIMEOUT: '4' }), await silent()];
  // Its time starts before that of the request which will hold the worker.
  const [metadata, chunk] = streamOf(archiveOf(smallApp()));
  const queued = sidecar.named.open('GenerateManifest');
  queued.stream.write(metadata);
  const failures = Promise.all([queued.reply, sidecar.named.generate(git.app)].map(failureOf));
  await fetching(sidecar, 1);
  holdWorker(sidecar.connect());
  await busyWorkers(sidecar, 1);
  queued.stream.end(chunk);
  expect(await failures).toMatchObject([
    { message: expect.stringContaining('while the request waited in the queue for a worker') },
    { message: expect.stringContaining(`while the build waited for ${git.url}`) },
  ]);
});
