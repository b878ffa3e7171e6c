/** The four ways of rendering one app, as a real repo-server sees them. Needs ARGOCD_BIN. */
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { startRepoServer, startStockServer } from '../test/support/repo-server.js';
import { startSidecar } from '../test/support/sidecar.js';
import { checkSame, median, onDisk, printHead, printRow, run, show } from './measure.js';
import { services } from './trees.js';

const KUSTOMIZE_PLUGIN = `apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: kustomize
spec:
  generate:
    command: [kustomize, build]
`;

function repository(files: Record<string, string | Uint8Array>): string {
  const root = onDisk(files);
  const git = (...args: string[]): unknown =>
    run(['git', '-C', root, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args]);
  git('init', '--initial-branch=main');
  git('add', '.');
  git('commit', '--message=app');
  return `file://${root}`;
}

/** With git's own copy of them, 25 MB of files that do not compress make a checkout of 50 MB. */
function ballast(): Record<string, Uint8Array> {
  return Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`assets/${index}.bin`, randomBytes(50_000)]));
}

export async function measureRepoServer(runs: number): Promise<void> {
  const sidecar = await startSidecar();
  const stockSockets = join(onDisk({}), 'plugins');
  const stock = [
    await startStockServer(stockSockets),
    await startStockServer(stockSockets, { name: 'kustomize', pluginYaml: KUSTOMIZE_PLUGIN }),
  ];
  const [withStock, withServe] = [await startRepoServer(stockSockets), await startRepoServer(sidecar.socketDir)];
  const ways = [
    [withStock, { kustomize: {} }],
    [withStock, { plugin: { name: 'kustomize' } }],
    [withStock, { plugin: { name: 'kustard' } }],
    [withServe, { plugin: { name: 'kustard' } }],
  ] as const;
  const apps = [
    ['20 objects', services(20), runs * 5],
    ['1,000 objects', services(1000), runs],
    ['20 objects in a 50 MB repository', { ...services(20), ...ballast() }, runs * 2],
  ] as const;

  printHead(
    'Through a repo-server',
    'Native kustomize',
    'Stock server, kustomize',
    'Stock server, kustard',
    '`kustard serve`',
  );
  try {
    for (const [label, files, rounds] of apps) {
      const repoURL = repository(files);
      const times: number[][] = ways.map(() => []);
      // The first round clones the repository and warms the sidecar, and does not count.
      for (let round = 0; round <= rounds; round++) {
        let native = '';
        for (const [index, [server, source]] of ways.entries()) {
          const start = performance.now();
          const { manifests } = await server.generate({ repoURL, path: 'overlay', ...source });
          if (round > 0) times[index]?.push(performance.now() - start);
          native ||= manifests.join('\n---\n');
          checkSame(label, manifests.join('\n---\n'), native);
        }
      }
      printRow(label, ...times.map((each) => show(median(each), 'ms')));
    }
  } finally {
    for (const server of [withStock, withServe, ...stock, sidecar]) await server.stop();
  }
}
