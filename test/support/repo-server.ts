import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, credentials, Metadata } from '@grpc/grpc-js';
import { parse, stringify } from 'yaml';
import { linkSelfContained } from '../../src/tools/self-contained.js';
import { writeTree } from './host.js';
import { messages, requestOf, type Source } from './repo-server-protocol.js';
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

/** Runs the binary in one of its roles, in a folder of its own, with `programs` ahead of the rest on its PATH. */
export async function startRole(role: string, { args = [], env = {}, programs = {}, files = {}, isReady }) {
  const home = mkdtempSync(join(tmpdir(), 'kustard-test-'));
  const scripts = Object.entries(programs).map(([name, line]) => [`bin/${name}`, `#!/bin/sh\n${line}\n`]);
  writeTree(home, { ...Object.fromEntries(scripts), ...files });
  mkdirSync(join(home, 'tmp'));
  const child = spawn(ARGOCD_BIN, args, {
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
  await eventually(async () => child.exitCode !== null || (await isReady()), role);
  if (child.exitCode !== null) throw new Error(`${role} ended: ${log}`);
  return { child, stop, log: () => log };
}

/** The repository's plugin.yaml, changed as the chart changes it for these settings. */
function pluginYamlFor(env: Record<string, string>): string {
  const plugin = parse(readFileSync(PLUGIN_YAML, 'utf8'));
  if (env.KUSTARD_DISCOVERY === 'off') delete plugin.spec.discover;
  if (env.KUSTARD_GIT_CREDENTIALS) plugin.spec.provideGitCreds = true;
  return stringify(plugin);
}

/** The stock argocd-cmp-server, with this checkout's bundle as `kustard`. */
export function startStockServer(socketDir: string, { env = {}, pluginYaml = '', name = 'kustard' } = {}) {
  mkdirSync(socketDir, { recursive: true });
  return startRole('argocd-cmp-server', {
    args: ['--config-dir-path', '.'],
    env: { ARGOCD_PLUGINSOCKFILEPATH: socketDir, ...env },
    programs: { kustard: `exec "${process.execPath}" "${KUSTARD}" "$@"` },
    files: { 'plugin.yaml': pluginYaml || pluginYamlFor(env) },
    isReady: () => existsSync(join(socketDir, `${name}.sock`)),
  });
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
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
    'grpc.enable_http_proxy': 0,
  });

  function call(method: string, source: Source, deadlineMs = 55_000) {
    const [request, reply] = [messages.lookupType(method), messages.lookupType(`${method}Reply`)];
    return new Promise((resolve, reject) =>
      client.makeUnaryRequest(
        `/repository.RepoServerService/${method}`,
        (value) => Buffer.from(request.encode(value).finish()),
        (bytes) => reply.toObject(reply.decode(bytes), { arrays: true }),
        requestOf(source, versions),
        new Metadata(),
        { deadline: Date.now() + deadlineMs },
        (error, value) => (error ? reject(new Error(error.details)) : resolve(value)),
      ),
    );
  }

  return {
    port,
    versions,
    log: role.log,
    /** `sourceType` is Plugin, or Kustomize for an app that Argo CD rendered itself. */
    async generate(source: Source, deadlineMs?: number) {
      const { manifests, sourceType } = await call('GenerateManifest', source, deadlineMs);
      const received = performance.now();
      return { sourceType, objects: manifests.map((text) => JSON.parse(text)), manifests, received };
    },
    async announcements(source: Source) {
      return (await call('GetAppDetails', source)).plugin?.parameters;
    },
    async images(source: Source) {
      return (await call('GetAppDetails', source)).kustomize?.images;
    },
    async stop() {
      client.close();
      await role.stop();
      redis.close();
      rmSync(program, { recursive: true });
    },
  };
}
