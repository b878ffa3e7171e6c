import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';

const START_SECONDS = 180;

export interface ApiServer {
  call(method: 'GET' | 'POST' | 'DELETE', path: string, body?: string): Promise<{ status: number; text: string }>;
  stop(): Promise<void>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts an empty cluster on loopback: the given kube-apiserver, and the `etcd` on the PATH. */
export async function startApiServer(program: string, flags: readonly string[] = []): Promise<ApiServer> {
  const folder = mkdtempSync(join(tmpdir(), 'kustard-api-server-'));
  const [key, tokens, token] = [join(folder, 'key.pem'), join(folder, 'tokens.csv'), randomUUID()];
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(key, privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(tokens, `${token},admin,admin,system:masters\n`);
  const port = await freePort();
  const [etcd, peers] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const children: ChildProcess[] = [];
  const start = (command: string, options: Record<string, string | number>, more: readonly string[] = []) => {
    const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    children.push(spawn(command, [...args, ...more], { stdio: 'ignore' }));
  };
  start('etcd', {
    'data-dir': join(folder, 'etcd'),
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peers,
  });
  const options = {
    'etcd-servers': etcd,
    'cert-dir': folder,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'secure-port': port,
    'token-auth-file': tokens,
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': key,
    'service-account-signing-key-file': key,
    'service-cluster-ip-range': '10.96.0.0/12',
  };
  start(program, options, flags);

  let dispatcher: Agent | undefined;
  const kill = () => children.map((child) => child.kill('SIGKILL'));
  process.once('exit', kill);
  const server: ApiServer = {
    async call(method, path, body) {
      dispatcher ??= new Agent({ connect: { ca: readFileSync(join(folder, 'apiserver.crt')) } });
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const answer = await request(`https://127.0.0.1:${port}${path}`, { method, headers, body, dispatcher });
      return { status: answer.statusCode, text: await answer.body.text() };
    },
    async stop() {
      await dispatcher?.destroy();
      const running = children.filter((child) => child.exitCode === null && child.signalCode === null);
      kill();
      await Promise.all(running.map((child) => once(child, 'exit')));
      rmSync(folder, { recursive: true, force: true });
    },
  };
  for (let second = 0; second < START_SECONDS && children.every((child) => child.exitCode === null); second++) {
    await sleep(1000);
    if ((await server.call('GET', '/readyz').catch(() => undefined))?.status === 200) return server;
  }
  await server.stop();
  throw new Error(`${program} or etcd did not start`);
}
