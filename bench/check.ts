/** `kustard check` against `kustard build`. */
import { kustardCommand, overlayOf, printHead, printRow, race, show, timed } from './measure.js';
import { patchedServices, services, tenants } from './trees.js';

const OBJECTS = 2000;

export async function measureCheck(runs: number): Promise<void> {
  printHead('2,000 objects', '`build`', '`check`', 'Ratio');
  for (const [label, tree] of [
    ['Services', services],
    ['With a patch and a replacement each', patchedServices],
    ['Overlays of one base', tenants],
  ] as const) {
    const overlay = overlayOf(tree(OBJECTS));
    const time = (command: string) => timed(kustardCommand(command, overlay));
    const { a, b, ratio } = await race(time('build'), time('check'), runs);
    printRow(label, show(a, 'ms'), show(b, 'ms'), show(ratio, '×'));
  }
}
