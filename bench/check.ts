/** Times `kustard check` against `kustard build` on 2,000 objects: npm run -s bundle && npx tsx bench/check.ts */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BIN } from '../test/support/cli.js';
import { writeTree } from '../test/support/host.js';
import { race } from './measure.js';
import { patchedServices, services, tenants } from './trees.js';

const [OBJECTS, RUNS] = [2000, 5];

/** User and system time, which a busy machine disturbs less than the clock. */
function processorTime(command: string, folder: string): number {
  const script = 'unset NODE_EXTRA_CA_CERTS; TIMEFORMAT="%U %S"; time "$@" > /dev/null 2>&1';
  const { status, stderr } = spawnSync('bash', ['-c', script, '-', process.execPath, BIN, command, folder], {
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`kustard ${command} ${folder} ended with the status ${status}`);
  return stderr.split(' ').reduce((sum, seconds) => sum + 1000 * Number(seconds), 0);
}

console.log('| Tree | build | check | Ratio |\n| --- | --- | --- | --- |');
for (const [name, tree] of Object.entries({ services, patchedServices, tenants })) {
  const root = mkdtempSync(join(tmpdir(), 'kustard-bench-'));
  writeTree(root, tree(OBJECTS));
  const timed = (command: string) => () => processorTime(command, join(root, 'overlay'));
  const { a, b, ratio } = await race(timed('build'), timed('check'), RUNS);
  console.log(`| ${name} | ${a.toFixed(0)} ms | ${b.toFixed(0)} ms | ${ratio.toFixed(2)} |`);
  rmSync(root, { recursive: true });
}
