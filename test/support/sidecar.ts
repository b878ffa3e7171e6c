import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { configMap, namesOf } from './apps.js';
import { archiveOf } from './archive.js';
import { testFolder } from './host.js';
import { PluginClient, streamOf } from './plugin-client.js';

export const KUSTARD = fileURLToPath(new URL('../../dist/kustard.cjs', import.meta.url));

/** Polls until `probe` gives something. */
export async function eventually<T>(probe: () => T | Promise<T>, what = String(probe), limitMs = 30_000): Promise<T> {
  for (const giveUp = Date.now() + limitMs; Date.now() < giveUp; await sleep(15)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** A zombie does not count. */
export function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Runs the bundled `kustard serve` with folders of its own. A `home` that is given is shared, and is not removed. */
export async function startSidecar(
  env: Record<string, string> = {},
  { home: shared = '', args = [], program = KUSTARD } = {},
) {
  const home = shared || mkdtempSync(join(tmpdir(), 'kustard-test-'));
  const [socketDir, tempDir] = [join(home, 'plugins'), join(home, 'tmp')];
  mkdirSync(tempDir, { recursive: true });
  const child = spawn(process.execPath, [program, 'serve', ...args], {
    env: {
      PATH: process.env.PATH,
      HOME: home,
      TMPDIR: tempDir,
      ARGOCD_PLUGINSOCKFILEPATH: socketDir,
      KUSTARD_HTTP_PORT: '0',
      ...env,
    },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'close').then(([code, signal]) => code ?? signal);
  const lines: string[] = [];
  const removeHome = () => shared || rmSync(home, { recursive: true, force: true });
  const { port } = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      lines.push(line);
      if (line.includes('"msg":"serving"')) resolve(JSON.parse(line));
    });
    exited.then((code) => reject(new Error(`serve ended with ${code}: ${lines.join('\n')}`)));
  }).catch((error) => {
    removeHome();
    throw error;
  });

  const clients: PluginClient[] = [];
  const connect = (name = 'kustard') => clients[clients.push(new PluginClient(join(socketDir, `${name}.sock`))) - 1];
  const url = `http://127.0.0.1:${port}`;
  return {
    child,
    exited,
    home,
    socketDir,
    tempDir,
    url,
    lines,
    connect,
    named: connect(),
    discovery: connect('kustard-discovery'),
    log: () => lines.map((line) => JSON.parse(line)),
    /** The value of one series, spelt as `/metrics` spells it. */
    async metric(series: string): Promise<number> {
      const text = await (await fetch(`${url}/metrics`)).text();
      return Number(
        text
          .split('\n')
          .find((line) => line.startsWith(`${series} `))
          ?.slice(series.length),
      );
    },
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      for (const client of clients) client.close();
      child.kill(signal);
      const code = await exited;
      removeHome();
      return code;
    },
  };
}

/** A server that lasts as long as the test. */
export async function testSidecar(...options: Parameters<typeof startSidecar>) {
  const sidecar = await startSidecar(...options);
  onTestFinished(() => sidecar.stop('SIGKILL'));
  return sidecar;
}

export function busyWorkers(sidecar, count: number) {
  return eventually(async () => (await sidecar.metric('kustard_workers_busy')) === count, `${count} busy workers`);
}

export const FUNCTIONS = { KUSTARD_ENABLE_ALPHA_PLUGINS: 'true', KUSTARD_ENABLE_EXEC: 'true' };

/** An app whose objects come from a shell script. The server needs `FUNCTIONS`. */
export function functionApp(script: string) {
  return {
    'kustomization.yaml': 'generators: [function.yaml]\n',
    'function.yaml': `apiVersion: a.example/v1
kind: Function
metadata:
  name: f
  annotations:
    config.kubernetes.io/function: "exec: {path: ./run.sh}"
`,
    'run.sh': { content: `#!/bin/sh\ncat >/dev/null\n${script}\n`, mode: 0o755 },
  };
}

/** Takes a worker, and keeps it, with a function that runs for as long as a file exists. */
export function holdWorker(client, call = {}) {
  const flag = join(testFolder({ flag: '' }), 'flag');
  const app = functionApp(`while [ -e ${flag} ]; do sleep 0.05; done; echo "${configMap('held')}"`);
  const { stream, reply } = client.open('GenerateManifest');
  for (const part of streamOf(archiveOf(app), call)) stream.write(part);
  stream.end();
  reply.catch(() => {});
  return {
    vanish: () => stream.cancel(),
    async finish() {
      rmSync(flag);
      return namesOf((await reply).manifests.map((text) => JSON.parse(text)));
    },
  };
}

/** One file that takes many seconds to read, because its rare syntax goes to the slower reader. */
export function slowFile(): string {
  return `---\n${configMap('slow')}? list\n:\n${'- &a !!str x\n'.repeat(1000)}`.repeat(1400);
}
