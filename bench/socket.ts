/** `kustard serve`, warm, against kustomize as a process. The archive goes up in Argo CD's chunks of 1 KiB. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { archiveOf } from '../test/support/archive.js';
import { startSidecar } from '../test/support/sidecar.js';
import { checkSame, kustomize, median, onDisk, printHead, printRow, race, run, show } from './measure.js';
import { services } from './trees.js';

const OVERLAY = 'overlay/kustomization.yaml';
const WARM_UP_CALLS = 30;
const CALLS_PER_ROUND = 5;

export async function measureSocket(runs: number): Promise<void> {
  printHead('Warm socket', 'kustard', 'kustomize', 'Faster by');
  const sidecar = await startSidecar();
  let edits = 0;
  for (const objects of [20, 1000]) {
    const root = onDisk(services(objects));
    let manifests: string[] = [];
    const call = async (): Promise<number> => {
      const tree = services(objects, `2.${++edits}`);
      writeFileSync(join(root, OVERLAY), tree[OVERLAY] as string);
      const archive = archiveOf(tree);
      const start = performance.now();
      manifests = await sidecar.named.manifests(archive, { path: 'overlay' });
      return performance.now() - start;
    };
    const calls = async (count: number): Promise<number> => {
      const times: number[] = [];
      while (times.length < count) times.push(await call());
      return median(times);
    };
    const peer = (): number => {
      const { ms, stdout } = run(kustomize(join(root, 'overlay')));
      checkSame(`${objects} objects`, manifests.join('\n---\n'), stdout);
      return ms;
    };
    await calls(WARM_UP_CALLS);
    const { a, b, ratio } = await race(() => calls(CALLS_PER_ROUND), peer, objects < 100 ? runs * 5 : runs);
    printRow(`${objects.toLocaleString('en')} objects`, show(a, 'ms'), show(b, 'ms'), show(ratio, '×'));
  }
  await sidecar.stop();
}
