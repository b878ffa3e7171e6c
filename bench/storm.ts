/** One team's outage: 50 apps at once, ten of which have a base on a git host that takes connections and never answers. */

import { below, silentServer } from '../test/support/apps.js';
import { archiveOf } from '../test/support/archive.js';
import { startSidecar } from '../test/support/sidecar.js';
import { median, printHead, printRow, show } from './measure.js';
import { services } from './trees.js';

const APPS = 50;
const HANGING_EVERY = 5;
const HOSTS = 2;
const DEADLINE_MS = 10_000;
/** The `dist/kustard.cjs` of another version, to measure beside this one. */
const PEER = process.env.BENCH_PEER;

async function storm(program?: string): Promise<{ slowest: number; late: number; connections: number }> {
  const sidecar = await startSidecar({}, { program });
  const hosts = await Promise.all(Array.from({ length: HOSTS }, silentServer));
  const apps = Array.from({ length: APPS }, (_, app) => {
    const hangs = app % HANGING_EVERY === 0;
    return { hangs, archive: archiveOf(hangs ? below('overlay', hosts[app % HOSTS].app) : services(20, `1.${app}`)) };
  });
  const start = performance.now();
  const calls = apps.map(({ archive }) =>
    sidecar
      .connect()
      .manifests(archive, { path: 'overlay', deadlineMs: DEADLINE_MS })
      .then(
        () => performance.now() - start,
        () => Number.NaN,
      ),
  );
  const times = await Promise.all(calls.filter((_, app) => !apps[app]?.hangs));
  const connections = hosts.reduce((sum, host) => sum + host.connections(), 0);
  for (const host of hosts) host.close();
  await Promise.all(calls);
  await sidecar.stop();
  return { slowest: Math.max(...times), late: times.filter(Number.isNaN).length, connections };
}

export async function measureStorm(runs: number): Promise<void> {
  printHead(
    '50 apps, ten on two hanging hosts',
    'Slowest healthy app',
    'Healthy apps that failed',
    'Connections to the hosts',
  );
  for (const program of PEER ? [undefined, PEER] : [undefined]) {
    const rounds = [];
    while (rounds.length < runs) rounds.push(await storm(program));
    const of = (name): number => median(rounds.map((round) => round[name]));
    printRow(program ? 'BENCH_PEER' : 'kustard', show(of('slowest'), 'ms'), `${of('late')}`, `${of('connections')}`);
  }
}
