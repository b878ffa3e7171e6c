/** Every way of rendering an app, as a real repo-server sees it. Needs ARGOCD_BIN. */
import { join } from 'node:path';
import { asParameters, below, smallApp } from '../test/support/apps.js';
import { repository } from '../test/support/git-server.js';
import { SMALL_UPLOADS, startRepoServer, startStockServer } from '../test/support/repo-server.js';
import { startSidecar } from '../test/support/sidecar.js';
import { checkSame, median, onDisk, printHead, printRow, show } from './measure.js';
import { type App, GENERATE_PATHS, REPOSITORIES } from './repo-server-apps.js';

type RepoServer = Awaited<ReturnType<typeof startRepoServer>>;

interface Way {
  readonly name: string;
  readonly server: RepoServer;
  readonly section: (options: App['options']) => object;
}

/** Within a round, a way is repeated until this much time has gone, so that quick ones get more samples. */
const ROUND_MS = 600;
/** A way that has been timed for this long sits out the other rounds. Native kustomize never does. */
const ENOUGH_MS = 2500;
/** A sidecar runs for weeks, so the calls in which Node still compiles it do not count. */
const WARM_UPS = 10;

const asPlugin = (options = {}): object => ({ plugin: { name: 'kustard', parameters: asParameters(options) } });

async function measureApp(app: App, repoURL: string, ways: readonly Way[], rounds: number): Promise<void> {
  const source = { repoURL, path: app.path, generatePaths: GENERATE_PATHS };
  const render = ({ server, section }: Way): ReturnType<RepoServer['generate']> =>
    server.generate({ ...source, ...section(app.options) });
  if (app.recommended === 'serve, tuned') {
    const way = ways.find(({ name }) => name === app.recommended) as Way;
    for (let call = 0; call < WARM_UPS; call++) await render(way);
  }

  const samples = new Map(ways.map((way) => [way, [] as number[]]));
  let native = '';
  for (let round = 0; round < rounds; round++) {
    for (const [way, times] of samples) {
      if (way.name !== 'native' && times.reduce((sum, ms) => sum + ms, 0) > ENOUGH_MS) continue;
      let text = '';
      for (const end = performance.now() + ROUND_MS; performance.now() < end; ) {
        const start = performance.now();
        const { manifests, received } = await render(way);
        times.push(received - start);
        text = manifests.join('\n---\n');
      }
      native ||= text;
      if (text !== native) checkSame(`${app.label}, ${way.name}`, text, native);
    }
  }
  const medians = new Map([...samples].map(([{ name }, times]) => [name, median(times)]));
  const cells = [...medians].map(([name, ms]) => (name === app.recommended ? `**${show(ms, 'ms')}**` : show(ms, 'ms')));
  printRow(app.label, ...cells, show((medians.get('native') ?? 0) / (medians.get(app.recommended) ?? 0), '×'));
}

export async function measureRepoServer(runs: number): Promise<void> {
  const running: { stop(): Promise<unknown> }[] = [];
  const started = <T extends (typeof running)[number]>(server: T): T => {
    running.push(server);
    return server;
  };
  async function stock(discovery: boolean): Promise<string> {
    const socketDir = join(onDisk({}), 'plugins');
    started(await startStockServer(socketDir, { env: discovery ? {} : { KUSTARD_DISCOVERY: 'off' } }));
    return socketDir;
  }
  const repoServer = async (socketDir: string, env = {}): Promise<RepoServer> =>
    started(await startRepoServer(socketDir, env));

  const stopAll = (): Promise<unknown> => Promise.all(running.splice(0).map((server) => server.stop()));
  // The stock server outlives both signals.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopAll().then(() => process.exit(1)));

  try {
    const { socketDir } = started(await startSidecar());
    const tuned = await repoServer(socketDir, SMALL_UPLOADS);
    const ways: Way[] = [
      { name: 'native', server: tuned, section: (options) => ({ kustomize: { ...options } }) },
      { name: 'stock', server: await repoServer(await stock(true)), section: asPlugin },
      { name: 'stock, tuned', server: await repoServer(await stock(false), SMALL_UPLOADS), section: asPlugin },
      { name: 'serve', server: await repoServer(socketDir), section: asPlugin },
      { name: 'serve, tuned', server: tuned, section: asPlugin },
      { name: 'in place', server: tuned, section: (options) => ({ kustomize: { ...options, version: 'kustard' } }) },
    ];
    printHead('Through a repo-server', ...ways.map(({ name }) => name), 'Recommended way is faster by');
    for (const { files, apps } of REPOSITORIES) {
      const repoURL = `file://${repository(onDisk({}), { ...files(), ...below('warm-up', smallApp()) }).folder}`;
      // Each repo-server clones the repository first, which does not count.
      for (const server of new Set(ways.map((way) => way.server))) {
        await server.generate({ repoURL, path: 'warm-up', kustomize: {} });
      }
      for (const app of apps) await measureApp(app, repoURL, ways, runs);
    }
  } finally {
    await stopAll();
  }
}
