import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, credentials, Metadata } from '@grpc/grpc-js';
import protobuf from 'protobufjs';
import { writeTree } from './host.js';
import { eventually, KUSTARD } from './sidecar.js';

/** An `argocd` binary. It takes its role from ARGOCD_BINARY_NAME. */
export const ARGOCD_BIN = process.env.ARGOCD_BIN ?? '';
export const PLUGIN_YAML = new URL('../../plugin.yaml', import.meta.url);

/** As much of the repo-server's protocol as is used here. */
const messages = protobuf.parse(`syntax = "proto2";
  message Repo { optional string repo = 1; optional string username = 2; optional string password = 3; }
  message Pair { optional string name = 1; optional string value = 2; }
  message Strings { repeated string array = 1; }
  message StringMap { map<string, string> map = 1; }
  message Parameter {
    optional string name = 1; optional StringMap map = 3; optional Strings array = 4; optional string string = 5;
  }
  message Plugin { optional string name = 1; repeated Pair env = 2; repeated Parameter parameters = 3; }
  message Count { optional int64 type = 1; optional int32 intVal = 2; optional string strVal = 3; }
  message Replica { optional string name = 1; optional Count count = 2; }
  message Gvk { optional string group = 1; optional string version = 2; optional string kind = 3; }
  message Id { optional Gvk gvk = 1; optional string name = 2; optional string namespace = 3; }
  message Target { optional Id id = 1; optional string annotationSelector = 2; optional string labelSelector = 3; }
  message Patch {
    optional string path = 1; optional string patch = 2; optional Target target = 3; map<string, bool> options = 4;
  }
  message Kustomize {
    optional string namePrefix = 1; optional string nameSuffix = 2; repeated string images = 3;
    map<string, string> commonLabels = 4; map<string, string> commonAnnotations = 6;
    optional bool forceCommonLabels = 7; optional bool forceCommonAnnotations = 8; optional string namespace = 9;
    optional bool commonAnnotationsEnvsubst = 10; repeated Replica replicas = 11; repeated Patch patches = 12;
    repeated string components = 13; optional bool labelWithoutSelector = 14;
    optional bool ignoreMissingComponents = 17; optional bool labelIncludeTemplates = 18;
  }
  message Source {
    optional string repoURL = 1; optional string path = 2; optional string targetRevision = 4;
    optional Kustomize kustomize = 8; optional Plugin plugin = 11;
  }
  message GenerateManifest {
    optional Repo repo = 1; optional string revision = 2; optional bool noCache = 3; optional string appName = 5;
    optional string namespace = 8; optional Source source = 10; optional string kubeVersion = 14;
  }
  message GenerateManifestReply { repeated string manifests = 1; optional string sourceType = 6; }
  message GetAppDetails {
    optional Repo repo = 1; optional Source source = 2; optional string appName = 5; optional bool noCache = 6;
  }
  message Announcement {
    optional string name = 1; optional string title = 2; optional string tooltip = 3; optional string itemType = 5;
    optional string collectionType = 6; optional string string = 7; repeated string array = 8;
    map<string, string> map = 9;
  }
  message Announcements { repeated Announcement parameters = 1; }
  message GetAppDetailsReply { optional string type = 1; optional Announcements plugin = 6; }
`).root;

/** `spec.source` of an Application, as it is written there. */
export interface Source {
  repoURL: string;
  path: string;
  targetRevision?: string;
  plugin?: { name?: string; env?: object[]; parameters?: object[] };
  kustomize?: Record<string, unknown>;
  /** From the repository's Secret. */
  login?: { username: string; password: string };
}

function onTheWire({ plugin, kustomize, targetRevision = 'main', ...source }: Source) {
  const parameter = ({ map, array, ...rest }) => ({ ...rest, map: map && { map }, array: array && { array } });
  const target = ({ group, version, kind, name, namespace, ...selectors }) => ({
    id: { gvk: { group, version, kind }, name, namespace },
    ...selectors,
  });
  return {
    ...source,
    targetRevision,
    plugin: plugin && { ...plugin, parameters: plugin.parameters?.map(parameter) },
    kustomize: kustomize && {
      ...kustomize,
      replicas: kustomize.replicas?.map(({ name, count }) => ({ name, count: { type: 0, intVal: count } })),
      patches: kustomize.patches?.map((patch) => ({ ...patch, target: patch.target && target(patch.target) })),
    },
  };
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Stands in for Redis: it keeps nothing, and says so at once. A closed port would cost each call its retries. */
async function forgetfulRedis() {
  const server = createServer((socket) => {
    let pending = '';
    socket.setEncoding('latin1').on('error', () => {});
    socket.on('data', (text) => {
      pending += text;
      for (let command = takeCommand(pending); command; command = takeCommand(pending)) {
        pending = pending.slice(command.length);
        socket.write({ get: '$-1\r\n', set: '+OK\r\n', del: ':0\r\n' }[command.name] ?? '-ERR unknown command\r\n');
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function takeCommand(text: string) {
  const head = /^\*(\d+)\r\n/.exec(text);
  if (!head) return undefined;
  let [length, name] = [head[0].length, ''];
  for (let left = Number(head[1]); left > 0; left--) {
    const word = /^\$(\d+)\r\n/.exec(text.slice(length, length + 20));
    if (!word) return undefined;
    const start = length + word[0].length;
    length = start + Number(word[1]) + 2;
    name ||= text.slice(start, length - 2).toLowerCase();
  }
  return length <= text.length ? { name, length } : undefined;
}

/** Runs the binary in one of its roles, in a folder of its own, with `programs` ahead of the rest on its PATH. */
async function startRole(role: string, { args = [], env = {}, programs = {}, files = {}, isReady }) {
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

/** The stock argocd-cmp-server, with this checkout's bundle as `kustard`. */
export function startStockServer(socketDir: string, { env = {}, pluginYaml = '', name = 'kustard' } = {}) {
  mkdirSync(socketDir, { recursive: true });
  return startRole('argocd-cmp-server', {
    args: ['--config-dir-path', '.'],
    env: { ARGOCD_PLUGINSOCKFILEPATH: socketDir, ...env },
    programs: { kustard: `exec "${process.execPath}" "${KUSTARD}" "$@"` },
    files: { 'plugin.yaml': pluginYaml || readFileSync(PLUGIN_YAML, 'utf8') },
    isReady: () => existsSync(join(socketDir, `${name}.sock`)),
  });
}

/** A real repo-server on loopback, which finds its plugins in `socketDir` anew for each call. */
export async function startRepoServer(socketDir: string, env: Record<string, string> = {}) {
  const redis = await forgetfulRedis();
  const [port, metricsPort] = await freePorts(2);
  const role = await startRole('argocd-repo-server', {
    args: [
      ...['--address', '127.0.0.1', '--port', `${port}`, '--disable-tls', '--client-ca-path='],
      ...['--metrics-address', '127.0.0.1', '--metrics-port', `${metricsPort}`],
      ...['--redis', `127.0.0.1:${redis.address().port}`],
    ],
    env: { ARGOCD_PLUGINSOCKFILEPATH: socketDir, ARGOCD_GPG_ENABLED: 'false', ...env },
    // Argo CD's image has both. As there, the first says nothing of a commit without a signature.
    programs: { 'git-verify-wrapper.sh': 'exit 0', argocd: `exec "${ARGOCD_BIN}" "$@"` },
    async isReady() {
      const probe = connect(port, '127.0.0.1');
      return once(probe, 'connect').then(
        () => probe.destroy(),
        () => false,
      );
    },
  });
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
    'grpc.enable_http_proxy': 0,
  });

  function call(method: string, source: Source, deadlineMs = 55_000) {
    const [request, reply] = [messages.lookupType(method), messages.lookupType(`${method}Reply`)];
    const wire = onTheWire(source);
    const app = { appName: 'shop', namespace: 'production', kubeVersion: '1.33.0', noCache: true };
    return new Promise((resolve, reject) =>
      client.makeUnaryRequest(
        `/repository.RepoServerService/${method}`,
        (value) => Buffer.from(request.encode(value).finish()),
        (bytes) => reply.toObject(reply.decode(bytes), { arrays: true }),
        { ...app, repo: { repo: source.repoURL, ...source.login }, revision: wire.targetRevision, source: wire },
        new Metadata(),
        { deadline: Date.now() + deadlineMs },
        (error, value) => (error ? reject(new Error(error.details)) : resolve(value)),
      ),
    );
  }

  return {
    log: role.log,
    /** `sourceType` is Plugin, or Kustomize for an app that Argo CD rendered itself. */
    async generate(source: Source, deadlineMs?: number) {
      const { manifests, sourceType } = await call('GenerateManifest', source, deadlineMs);
      return { sourceType, objects: manifests.map((text) => JSON.parse(text)), manifests };
    },
    async announcements(source: Source) {
      return (await call('GetAppDetails', source)).plugin?.parameters;
    },
    async stop() {
      client.close();
      await role.stop();
      redis.close();
    },
  };
}
