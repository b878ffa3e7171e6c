import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Pool } from '../../../src/server/pool/pool.js';
import { defaultsOf, OPERATOR_SETTINGS } from '../../../src/settings/table.js';
import { testFolder } from '../../support/host.js';
import { eventually, isRunning } from '../../support/sidecar.js';

async function startPool(size = 1, queue = 2) {
  const home = testFolder();
  const [tempDir, pidFile] = [join(home, 'tmp'), join(home, 'pid')];
  const operator = { ...defaultsOf(OPERATOR_SETTINGS), 'max-queue': queue, 'worker-memory': 32 * 2 ** 20 };
  const counts = { restarts: 0 };
  const pool = new Pool({
    entry: new URL('./unruly-worker.mjs', import.meta.url),
    setup: { operator, processEnv: { PATH: process.env.PATH, PID_FILE: pidFile } },
    tempDir,
    size,
    onRestart: () => counts.restarts++,
    onCacheUse() {},
  });
  onTestFinished(() => pool.close());
  await pool.start();
  function run(path, { method = 'generate', project = '' } = {}) {
    const controller = new AbortController();
    const stages = [];
    const onStage = ({ name }) => stages.push(name);
    const outcome = pool.run({ job: { method, path }, project, signal: controller.signal, onStage }).then(
      ({ reply }) => reply,
      (error) => error,
    );
    return Object.assign(outcome, { stages, cancel: () => controller.abort('cancelled') });
  }
  const child = () => eventually(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
  return { pool, run, counts, tempDir, child };
}

test('a quiet pool keeps to one worker', async () => {
  const { run } = await startPool(4);
  expect(new Set([await run('answer'), await run('answer'), await run('answer')]).size).toBe(1);
});

test('a worker that stops when asked is kept', async () => {
  const { run, counts } = await startPool();
  const thread = await run('answer');
  const waiting = run('wait');
  await new Promise(setImmediate);
  waiting.cancel();
  expect([await waiting, await run('answer'), counts.restarts]).toEqual(['cancelled', thread, 0]);
});

test('a build that never yields holds up no other, and is ended with its programs and files', async () => {
  const { pool, run, counts, tempDir, child } = await startPool(2);
  const spinning = run('spin');
  const pid = await child();
  expect(await run('answer')).toBeTypeOf('number');
  spinning.cancel();
  expect(await spinning).toBe('cancelled');
  await eventually(() => pool.busy === 0 && !isRunning(pid));
  expect([readdirSync(tempDir), counts.restarts]).toEqual([[], 1]);
});

test.each([
  ['exit', 'fault', 'the worker that ran this request stopped'],
  ['throw', 'fault', 'internal TypeError'],
  ['grow', 'limit', 'KUSTARD_WORKER_MEMORY'],
  ['leap', 'limit', 'KUSTARD_WORKER_MEMORY'],
])('a worker that dies (%s) costs one request', async (how, kind, text) => {
  const { run, counts, tempDir, child } = await startPool();
  const [dying, next] = [run(how), run('answer')];
  const failure = await dying;
  expect(failure).toMatchObject({ kind, message: expect.stringContaining(text) });
  expect(failure.message + failure.summary).not.toContain('hunter2');
  expect(await next).toBeTypeOf('number');
  const pid = await child();
  await eventually(() => !isRunning(pid));
  expect([readdirSync(tempDir), counts.restarts]).toEqual([[], 1]);
});

test('the queue is bounded and in order, and a cancelled request gives up its place', async () => {
  const { pool, run } = await startPool();
  const order = [];
  const [running, first, second] = [run('wait'), run('answer'), run('answer')];
  expect(await run('answer')).toMatchObject({ kind: 'busy' });
  first.cancel();
  const third = run('answer');
  expect([await first, pool.queued]).toEqual(['cancelled', 2]);
  running.cancel();
  await Promise.all([third.then(() => order.push(3)), second.then(() => order.push(2))]);
  expect([order, pool.busy, pool.queued]).toEqual([[2, 3], 0, 0]);
});

test('matches are answered while every worker is busy and the queue is full', async () => {
  const { run } = await startPool();
  const builds = [run('wait'), run('wait'), run('wait')];
  const matches = await Promise.all([1, 2, 3].map(() => run('answer', { method: 'match' })));
  expect(matches).toEqual([expect.any(Number), matches[0], matches[0]]);
  for (const build of builds) build.cancel();
});

test('projects share the workers, however many requests one of them has sent', async () => {
  const { run } = await startPool(1, 10);
  const order = [];
  const running = run('wait', { project: 'a' });
  const queued = ['a', 'a', 'a', 'b', 'c', 'b'].map((project) =>
    run('answer', { project }).then(() => order.push(project)),
  );
  running.cancel();
  await Promise.all(queued);
  expect(order.join('')).toBe('abcaba');
});

test('a project with long builds does not get every worker while another waits', async () => {
  const { run } = await startPool(2, 10);
  const [first, , third] = [1, 2, 3].map(() => run('wait', { project: 'slow' }));
  const quick = [1, 2, 3].map(() => run('answer', { project: 'quick' }));
  first.cancel();
  expect(await Promise.all(quick)).toEqual(Array(3).fill(expect.any(Number)));
  await eventually(() => third.stages.includes('build'));
});

test('a full queue refuses the project that fills it', async () => {
  const { run } = await startPool();
  const [running, second, third] = ['wait', 'answer', 'answer'].map((path) => run(path, { project: 'many' }));
  const other = run('answer', { project: 'one' });
  expect(await third).toMatchObject({ kind: 'busy' });
  running.cancel();
  expect([await second, await other]).toEqual([expect.any(Number), expect.any(Number)]);
});

test('a job that waits for a remote starts again if another job costs it its worker', async () => {
  const { run, counts } = await startPool();
  const fetching = run('fetch');
  expect(await run('exit')).toMatchObject({ kind: 'fault' });
  await eventually(() => fetching.stages.length === 6);
  expect([fetching.stages.join(), counts.restarts]).toEqual(['queue,build,fetch,queue,build,fetch', 1]);
});

test('when too many wait for remotes, the one that has waited longest goes', async () => {
  const { pool, run } = await startPool();
  const [oldest] = [1, 2, 3].map(() => run('fetch'));
  await eventually(() => pool.fetching === 3);
  run('fetch');
  expect(await oldest).toMatchObject({ kind: 'busy', message: expect.stringContaining('wait for remote sources') });
  expect(pool.fetching).toBe(3);
});
