/** `kustard check` against `kustard build`, and how the work of `check` and `edit` grows. */
import { kustardCommand, onDisk, overlayOf, printHead, printRow, race, run, show, timed } from './measure.js';
import { patchedServices, services, tenants } from './trees.js';

const OBJECTS = 2000;
const SMALL = 1000;

/** A kustomization's folder, and the command line to run in it. */
type Work = [files: Record<string, string>, args: string[]];

const object = (kind: string, name: string, fields: object) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name },
  ...fields,
});

const pod = (name: string, container: object) =>
  object('Pod', name, {
    metadata: { name, labels: { app: 'web' } },
    spec: { containers: [{ name: 'main', image: 'web:1', ...container }] },
  });

function checking(...objects: object[]): Work {
  const text = objects.map((one) => JSON.stringify(one)).join('\n---\n');
  return [{ 'kustomization.yaml': 'resources: [all.yaml]\n', 'all.yaml': text }, ['check']];
}

const SHAPES: Record<string, (names: string[]) => Work> = {
  '`check`: Services that all select the same pods': (names) =>
    checking(
      ...names.map((name) => pod(name, { ports: [{ name: 'http', containerPort: 80 }] })),
      ...names.map((name) =>
        object('Service', name, { spec: { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'http' }] } }),
      ),
    ),
  '`check`: references that each miss a key of one ConfigMap': (names) =>
    checking(
      object('ConfigMap', 'all', { data: Object.fromEntries(names.map((name) => [name, 'x'])) }),
      pod('web', {
        env: names.map((name) => ({ name, valueFrom: { configMapKeyRef: { name: 'all', key: `${name}x` } } })),
      }),
    ),
  '`edit`: paths removed from `resources`': (names) => [
    { 'kustomization.yaml': `resources:\n${names.map((name) => `- ${name}\n`).join('')}` },
    ['edit', 'remove', 'resource', ...names],
  ],
  '`edit`: labels added to as many': (names) => [
    { 'kustomization.yaml': `commonLabels:\n${names.map((name) => `  ${name}: a\n`).join('')}` },
    ['edit', 'add', 'label', ...names.map((name) => `${name}x:b`)],
  ],
};

async function measureGrowth(runs: number): Promise<void> {
  printHead('Work', '1,000', 'Ten times that', 'Time grows');
  for (const [label, make] of Object.entries(SHAPES)) {
    const time = (size: number) => {
      const [files, args] = make(Array.from({ length: size }, (_, index) => `name-${index}`));
      // An edit changes its folder, so each run gets a new one.
      return () => run(kustardCommand(...args), onDisk(files)).ms;
    };
    const { a, b, ratio } = await race(time(SMALL), time(10 * SMALL), runs);
    printRow(label, show(a, 'ms'), show(b, 'ms'), show(ratio, '×'));
  }
}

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
  await measureGrowth(runs);
}
