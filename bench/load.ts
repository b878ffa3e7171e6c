/**
 * `npx tsx bench/load.ts [requests] [clients]`: mixed load on the bundled `kustard serve`. Needs Linux.
 * KUSTARD_ variables reach the server.
 */

import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadSettings, runLoad } from '../test/support/load.js';
import { processUse } from '../test/support/process-use.js';
import { startSidecar } from '../test/support/sidecar.js';
import { onDisk } from './measure.js';

const [requests = 10_000, clients = 50] = process.argv.slice(2).map(Number);
const ROUNDS = 10;
/** Long enough for spare workers to end. */
const SETTLE_MS = 75_000;

const settings = Object.entries(process.env).filter(([name]) => name.startsWith('KUSTARD_'));
const sidecar = await startSidecar({ ...loadSettings(onDisk({})), ...Object.fromEntries(settings) });
const use = () => ({ ...processUse(sidecar.child.pid), files: readdirSync(sidecar.tempDir).length });
const rows = { started: use() };
const faults = [];
const perRound = Math.ceil(requests / ROUNDS);
for (let first = 0; first < requests; first += perRound) {
  const began = performance.now();
  const { right, wrong, failed } = await runLoad(sidecar.socketDir, { clients, requests: perRound, first });
  const perSecond = Math.round(perRound / ((performance.now() - began) / 1000));
  faults.push(...wrong.map((id) => `a wrong reply to request ${id}`), ...failed);
  rows[`after ${first + perRound}`] = { ...use(), right, perSecond };
}
await sleep(SETTLE_MS);
rows.idle = use();
console.table(rows);
console.log(`worker restarts: ${await sidecar.metric('kustard_worker_restarts_total')}`);
if (rows.idle.children || rows.idle.files) faults.push('processes or files were left over');
if ((await sidecar.stop()) !== 0) faults.push('the server did not exit cleanly');
console.log(faults.length ? [...new Set(faults)].join('\n') : 'Every reply was right.');
process.exitCode = faults.length ? 1 : 0;
