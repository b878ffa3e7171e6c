import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { workerCount } from '../../src/server/pool/cpus.js';
import { namesOf, silentServer, smallApp } from '../support/apps.js';
import { testFolder } from '../support/host.js';
import { busyWorkers, eventually, FUNCTIONS, holdWorker, startSidecar, testSidecar } from '../support/sidecar.js';

describe('starting', () => {
  test('answers probes and metrics, and has no preview route without a token', async () => {
    const { url, socketDir } = await testSidecar();
    const statusOf = async (path, method) => (await fetch(url + path, { method })).status;
    expect(readdirSync(socketDir)).toEqual(['kustard-discovery.sock', 'kustard.sock']);
    expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 200]);
    expect(await statusOf('/v1/render', 'POST')).toBe(404);
    const metrics = [...(await (await fetch(`${url}/metrics`)).text()).matchAll(/^# TYPE (\w+)/gm)];
    const manual = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
    const documented = [...manual.matchAll(/^\| `((?:kustard|process)_\w+)`/gm)];
    expect(metrics.map(([, name]) => name).sort()).toEqual(documented.map(([, name]) => name).sort());
  });

  test('replaces stale sockets, and drops the discovery socket when discovery is off', async () => {
    const home = testFolder();
    await (await testSidecar({}, { home })).stop('SIGKILL');
    const second = await testSidecar({ KUSTARD_DISCOVERY: 'off' }, { home });
    expect(readdirSync(second.socketDir)).toEqual(['kustard.sock']);
    expect(namesOf(await second.named.generate(smallApp()))).toEqual(['one']);
  });

  test('leaves a live server its sockets and its port', async () => {
    const first = await testSidecar();
    await expect(startSidecar({}, { home: first.home })).rejects.toThrow(/with 1: another server is listening/);
    const port = new URL(first.url).port;
    await expect(startSidecar({ KUSTARD_HTTP_PORT: port })).rejects.toThrow('the port is in use');
    expect(namesOf(await first.named.generate(smallApp()))).toEqual(['one']);
  });

  test('says why it cannot make a socket', async () => {
    const home = testFolder({ file: '' });
    const at = (folder) => startSidecar({ ARGOCD_PLUGINSOCKFILEPATH: join(home, folder) });
    await expect(at('file/plugins')).rejects.toThrow('cannot listen on');
    await expect(at('x'.repeat(100))).rejects.toThrow('longer than 107 bytes');
  });

  test.each([
    [{ 'cpu.max': '250000 100000\n' }, 3],
    [{ 'cpu.max': '10000 100000\n' }, 2],
    [{ 'cpu.max': 'max 100000\n' }, 4],
    [{ 'cpu.max': '6400000 100000\n' }, 16],
    [{ 'cpu/cpu.cfs_quota_us': '600000\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 6],
    [{ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 4],
    [{}, 4],
  ])('sizes the pool on 16 cores from %j', (files, workers) => {
    expect(workerCount(testFolder(files), 16)).toBe(workers);
  });

  test('outlives clients that do not speak its protocol', async () => {
    const sidecar = await testSidecar();
    for (const bytes of [Buffer.alloc(0), Buffer.from('GET / HTTP/1.1\r\n\r\n'), Buffer.alloc(300_000, 0xff)]) {
      const socket = connect(join(sidecar.socketDir, 'kustard.sock')).on('error', () => {});
      await new Promise((closed) => socket.end(bytes).resume().on('close', closed));
    }
    expect(namesOf(await sidecar.named.generate(smallApp()))).toEqual(['one']);
  });
});

describe('stopping', () => {
  test('SIGTERM removes the sockets at once, and finishes what runs and what waits', async () => {
    const sidecar = await testSidecar({ ...FUNCTIONS, KUSTARD_WORKERS: '1' });
    const held = holdWorker(sidecar.connect());
    await busyWorkers(sidecar, 1);
    const queued = sidecar.named.generate(smallApp('queued'));
    await eventually(() => sidecar.metric('kustard_queue_length'));
    sidecar.child.kill('SIGTERM');
    await eventually(() => readdirSync(sidecar.socketDir).length === 0);
    expect((await fetch(`${sidecar.url}/readyz`)).status).toBe(503);
    expect((await fetch(`${sidecar.url}/healthz`)).status).toBe(200);
    expect([await held.finish(), namesOf(await queued)]).toEqual([['held'], ['queued']]);
    expect(await sidecar.exited).toBe(0);
  });

  test('a second signal ends the work, its programs and its files', async () => {
    const [sidecar, git] = [await testSidecar(), await silentServer()];
    onTestFinished(git.close);
    const reply = sidecar.named.generate(git.app).catch((error) => error);
    await eventually(git.connections);
    sidecar.child.kill('SIGTERM');
    await eventually(() => sidecar.lines.join().includes('draining'));
    sidecar.child.kill('SIGINT');
    expect(await reply).toMatchObject({ status: 'UNAVAILABLE', message: 'kustard is shutting down' });
    expect(await sidecar.exited).toBe(0);
    await eventually(() => git.connections() === 0);
    expect(readdirSync(sidecar.tempDir)).toEqual([]);
  });

  test('the next start removes the files of a server that was killed', async () => {
    const [home, git] = [testFolder(), await silentServer()];
    onTestFinished(git.close);
    const first = await testSidecar({}, { home });
    first.named.generate(git.app).catch(() => {});
    await eventually(git.connections);
    expect(readdirSync(first.tempDir)).not.toEqual([]);
    first.child.kill('SIGKILL');
    await once(first.child, 'exit');
    git.close();
    expect(readdirSync((await testSidecar({}, { home })).tempDir)).toEqual([]);
  });
});
