/** `kustard build` as a whole process. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  type Argv,
  checkSame,
  kustard,
  kustardCommand,
  kustomize,
  overlayOf,
  peakMemory,
  printHead,
  printRow,
  race,
  run,
  show,
  timed,
} from './measure.js';
import {
  embeddedFields,
  jsonAdds,
  oneFile,
  patchedServices,
  selectedServices,
  services,
  type Tree,
  tenants,
} from './trees.js';

/** Short runs are noisy and cheap, so they get more rounds. */
function roundsFor(ms: number, runs: number): number {
  return ms < 2000 ? runs * 5 : runs;
}

export function printComparisonHead(): void {
  printHead('Work', 'kustard', 'kustomize', 'Faster by', 'Peak memory', "kustomize's");
}

export async function compareFolder(label: string, folder: string, runs: number): Promise<void> {
  const theirs = run(kustomize(folder));
  checkSame(label, run(kustard(folder, '--compat')).stdout, theirs.stdout);
  const { a, b, ratio } = await race(timed(kustard(folder)), timed(kustomize(folder)), roundsFor(theirs.ms, runs));
  const memory = [kustard(folder), kustomize(folder)].map((argv) => show(peakMemory(argv), 'MB'));
  printRow(label, show(a, 'ms'), show(b, 'ms'), show(ratio, '×'), ...memory);
}

/** A suite is a folder whose cases.jsonl gives each case's `dir` and `flags`. Each tool builds each case once. */
export function compareSuite(suite: string): void {
  const cases = readFileSync(join(suite, 'cases.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { dir: string; flags: string[]; digest?: string })
    .filter(({ digest }) => digest);
  let [ours, theirs, wins] = [0, 0, 0];
  for (const { dir, flags } of cases) {
    const args = [join(suite, dir), ...flags];
    const compat = run(kustard(...args, '--compat'));
    const [a, b] = [run(kustard(...args)), run(kustomize(...args))];
    checkSame(dir, compat.stdout, b.stdout);
    ours += a.ms;
    theirs += b.ms;
    wins += Number(a.ms < b.ms);
  }
  const label = `${basename(suite)}: ${cases.length} builds in all, ${wins} of them faster`;
  printRow(label, show(ours, 'ms'), show(theirs, 'ms'), show(theirs / ours, '×'), '', '');
}

export async function compareServices(runs: number): Promise<void> {
  for (const objects of [5, 100, 2000]) {
    await compareFolder(`${objects.toLocaleString('en')} objects`, overlayOf(services(objects)), runs);
  }
}

export async function measureStart(runs: number): Promise<void> {
  const overlay = overlayOf(services(5));
  let tag = 0;
  // Each edit sets another tag, so that it has a file to write.
  const edit = (): number => run(kustardCommand('edit', 'set', 'image', `registry.example/app:${++tag}`), overlay).ms;
  printHead('5 objects', 'kustard', '`node -e 0`', 'Ratio');
  for (const [label, work] of [
    ['`kustard build`', timed(kustard(overlay))],
    ['`kustard edit set image`', edit],
  ] as const) {
    work();
    const { a, b, ratio } = await race(timed([process.execPath, '-e', '0']), work, runs * 15);
    printRow(label, show(b, 'ms'), show(a, 'ms'), show(ratio, '×'));
  }
}

export async function measureGrowth(runs: number): Promise<void> {
  printHead('Tree', 'Small', 'Ten times that', 'Time grows', 'Peak memory', 'Memory grows');
  const shapes: [string, (size: number) => Tree, number, number][] = [
    ['Services, 2,000 objects', services, 2000, 100],
    ['With a patch and a replacement each, 2,000 objects', patchedServices, 2000, 100],
    ['Overlays of one base, 2,000 objects', tenants, 2000, 100],
    ['One file, 2 MB', oneFile, 2, 0.03],
    ['1,000 replacements into one embedded text', embeddedFields, 1000, 20],
    ['A JSON patch of 5,000 adds to a map of as many keys', jsonAdds, 5000, 50],
    ['400 patches that select by `app in (a,b)`', selectedServices, 2000, 100],
  ];
  for (const [label, make, size, checkedSize] of shapes) {
    // kustomize would take hours on the large trees, so the objects are compared on a small one of the same shape.
    const sample = overlayOf(make(checkedSize));
    checkSame(label, run(kustard(sample)).stdout, run(kustomize(sample)).stdout);
    const [small, large] = [size, size * 10].map((each) => kustard(overlayOf(make(each)))) as [Argv, Argv];
    const [little, much] = [peakMemory(small), peakMemory(large)];
    const { a, b, ratio } = await race(timed(small), timed(large), runs);
    printRow(label, show(a, 'ms'), show(b, 'ms'), show(ratio, '×'), show(much, 'MB'), show(much / little, '×'));
  }
}
