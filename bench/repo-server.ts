/** Every way of rendering an app, as a real repo-server sees it. Needs ARGOCD_BIN. */
import { join } from 'node:path';
import { asParameters } from '../test/support/apps.js';
import { repository } from '../test/support/git-server.js';
import { SMALL_UPLOADS, startRepoServer, startStockServer } from '../test/support/repo-server.js';
import { startSidecar } from '../test/support/sidecar.js';
import { checkSame, median, onDisk, printHead, printRow, show } from './measure.js';
import { APPS, type App, GENERATE_PATHS } from './repo-server-apps.js';

type RepoServer = Awaited<ReturnType<typeof startRepoServer>>;

interface Way {
  readonly name: string;
  readonly server: RepoServer;
  readonly section: (options: App['options']) => object;
}

/** Within a round, a way is repeated until this much time has gone, so that quick ones get more samples. */
const ROUND_MS = 700;

const asPlugin = (options = {}): object => ({ plugin: { name: 'kustard', parameters: asParameters(options) } });

async function measureApp(app: App, ways: readonly Way[], rounds: number): Promise<void> {
  const { folder } = repository(onDisk({}), app.files());
  const source = { repoURL: `file://${folder}`, path: app.path, generatePaths: GENERATE_PATHS };
  async function render({ server, section }: Way): Promise<{ ms: number; text: string }> {
    const start = performance.now();
    const { manifests, received } = await server.generate({ ...source, ...section(app.options) });
    return { ms: received - start, text: manifests.join('\n---\n') };
  }

  // The first render clones the repository and warms the sidecar, and does not count.
  let native = '';
  for (const way of ways) {
    const { text } = await render(way);
    native ||= text;
    checkSame(`${app.label}, ${way.name}`, text, native);
  }
  const samples = new Map(ways.map((way) => [way, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [way, times] of samples) {
      const end = performance.now() + ROUND_MS;
      do times.push((await render(way)).ms);
      while (performance.now() < end);
    }
  }
  const medians = new Map([...samples].map(([{ name }, times]) => [name, median(times)]));
  const cells = [...medians].map(([name, ms]) => (name === app.recommended ? `**${show(ms, 'ms')}**` : show(ms, 'ms')));
  printRow(app.label, ...cells, show((medians.get('native') ?? 0) / (medians.get(app.recommended) ?? 0), '×'));
}

export async function measureRepoServer(runs: number): Promise<void> {
  const running: { stop(): Promise<unknown> }[] = [];
  const started = <T extends (typeof running)[number]>(server: T): T => {
    running.unshift(server);
    return server;
  };
  async function stock(discovery: boolean): Promise<string> {
    const socketDir = join(onDisk({}), 'plugins');
    started(await startStockServer(socketDir, { env: discovery ? {} : { KUSTARD_DISCOVERY: 'off' } }));
    return socketDir;
  }
  const repoServer = async (socketDir: string, env = {}): Promise<RepoServer> =>
    started(await startRepoServer(socketDir, env));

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
    for (const app of APPS) await measureApp(app, ways, runs);
  } finally {
    for (const server of running) await server.stop();
  }
}
