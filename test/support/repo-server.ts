import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { linkSelfContained } from '../../src/tools/self-contained.js';
import { writeTree } from './host.js';
import { repoServerClient } from './repo-server-client.js';
import { forgetfulRedis } from './repo-server-redis.js';
import { eventually, KUSTARD } from './sidecar.js';

/** An `argocd` binary. It takes its role from ARGOCD_BINARY_NAME. */
export const ARGOCD_BIN = process.env.ARGOCD_BIN ?? '';
/** What `smallUploads` sets in the repo-server. */
export const SMALL_UPLOADS = {
  ARGOCD_CMP_CHUNK_SIZE: '65536',
  ARGOCD_REPO_SERVER_PLUGIN_TAR_EXCLUSIONS: '.git',
  ARGOCD_REPO_SERVER_PLUGIN_USE_MANIFEST_GENERATE_PATHS: 'true',
};
export const PLUGIN_YAML = new URL('../../plugin.yaml', import.meta.url);

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Runs the binary in one of its roles, or another `program`, in a folder of its own, with `programs` ahead of the rest on its PATH. */
export async function startRole(
  role: string,
  { program = ARGOCD_BIN, args = [], env = {}, programs = {}, files = {}, isReady },
) {
  const home = mkdtempSync(join(tmpdir(), 'kustard-test-'));
  const scripts = Object.entries(programs).map(([name, line]) => [`bin/${name}`, `#!/bin/sh\n${line}\n`]);
  writeTree(home, { ...Object.fromEntries(scripts), ...files });
  mkdirSync(join(home, 'tmp'));
  const child = spawn(program, args, {
    cwd: home,
    env: {
      HOME: home,
      TMPDIR: join(home, 'tmp'),
      ARGOCD_BINARY_NAME: role,
      ARGOCD_ASK_PASS_SOCK: join(home, 'ask.sock'),
      ...env,
      PATH: `${home}/bin:${env.PATH ?? process.env.PATH}`,
    },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-100_000);
  });
  const exited = once(child, 'exit');
  async function stop() {
    child.kill('SIGKILL');
    await exited;
    // The repo-server keeps its checkouts in folders that it cannot read itself.
    await once(spawn('chmod', ['-R', 'u+rwx', home]), 'exit');
    rmSync(home, { recursive: true, force: true });
  }
  await eventually(async () => child.exitCode !== null || (await isReady()), role, 90_000).catch(async (error) => {
    await stop();
    throw new Error(`${error.message}: ${log}`);
  });
  if (child.exitCode !== null) throw new Error(`${role} ended: ${log}`);
  return { child, stop, log: () => log };
}

/** The stock argocd-cmp-server, with this checkout's bundle as `kustard`, and plugin.yaml as the chart changes it. */
export async function startStockServer(
  socketDir: string,
  { env = {}, name = 'kustard', discover = env.KUSTARD_DISCOVERY !== 'off' } = {},
) {
  const plugin = parse(readFileSync(PLUGIN_YAML, 'utf8'));
  plugin.metadata.name = name;
  plugin.spec.provideGitCreds = Boolean(env.KUSTARD_GIT_CREDENTIALS);
  if (!discover) delete plugin.spec.discover;
  const socket = join(socketDir, `${name}.sock`);
  mkdirSync(socketDir, { recursive: true });
  const server = await startRole('argocd-cmp-server', {
    args: ['--config-dir-path', '.'],
    env: { ARGOCD_PLUGINSOCKFILEPATH: socketDir, ...env },
    programs: { kustard: `exec "${process.execPath}" "${KUSTARD}" "$@"` },
    files: { 'plugin.yaml': stringify(plugin) },
    isReady: () => existsSync(socket),
  });
  return { ...server, stop: () => server.stop().then(() => rmSync(socket, { force: true })) };
}

export async function listens(port: number): Promise<boolean> {
  const probe = connect(port, '127.0.0.1');
  return once(probe, 'connect').then(
    () => Boolean(probe.destroy()),
    () => false,
  );
}

/**
 * A real repo-server on loopback, which finds its plugins in `socketDir` anew for each call.
 * kustard is in kustomize's place for a source with `kustomize: {version: 'kustard'}`, or with `inPlace: 'all'` for
 * every source. It then takes its settings from `env`.
 */
export async function startRepoServer(
  socketDir: string,
  env: Record<string, string> = {},
  { inPlace = 'named', redisPort = 0 } = {},
) {
  const program = mkdtempSync(join(tmpdir(), 'kustard-test-'));
  linkSelfContained(join(KUSTARD, '../..'), program);
  const versions = [{ name: 'kustard', path: join(program, 'bin/kustomize') }];
  const PATH = [...(inPlace === 'all' ? [join(program, 'bin')] : []), env.PATH ?? process.env.PATH].join(':');
  const redis = await forgetfulRedis();
  const [port, metricsPort] = await freePorts(2);
  const role = await startRole('argocd-repo-server', {
    args: [
      ...['--address', '127.0.0.1', '--port', `${port}`, '--disable-tls', '--client-ca-path='],
      ...['--metrics-address', '127.0.0.1', '--metrics-port', `${metricsPort}`],
      ...['--redis', `127.0.0.1:${redisPort || redis.address().port}`],
    ],
    env: { ARGOCD_PLUGINSOCKFILEPATH: socketDir, ARGOCD_GPG_ENABLED: 'false', ...env, PATH },
    // Argo CD's image has both. As there, the first says nothing of a commit without a signature.
    programs: { 'git-verify-wrapper.sh': 'exit 0', argocd: `exec "${ARGOCD_BIN}" "$@"` },
    isReady: () => listens(port),
  });
  const client = repoServerClient(port, versions);
  return {
    ...client,
    port,
    versions,
    log: role.log,
    async stop() {
      client.close();
      await role.stop();
      redis.close();
      rmSync(program, { recursive: true });
    },
  };
}
