import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BIN, objectsIn } from './cli.js';
import { type Files, testFolder, writeTree } from './host.js';
import type { AppCall } from './plugin-client.js';
import { eventually, testSidecar } from './sidecar.js';

/** `kustard serve`, behind the interface that both ways of running share here. */
async function served(operator: Record<string, string> = {}) {
  const sidecar = await testSidecar({ GIT_CONFIG_NOSYSTEM: '1', ...operator });
  const packed = (content: Files[string]) => (String(content).startsWith('#!') ? { content, mode: 0o755 } : content);
  let calls = 0;
  return {
    generate(files: Files, call?: AppCall) {
      calls++;
      const entries = Object.entries(files).map(([path, content]) => [path, packed(content)]);
      return sidecar.named.generate(entries, call);
    },
    /** All that an operator can read: the log and the metrics. */
    async records() {
      await eventually(() => sidecar.lines.filter((line) => line.includes('"msg":"request"')).length === calls);
      return sidecar.lines.join('\n') + (await (await fetch(`${sidecar.url}/metrics`)).text());
    },
    leftovers: () => readdirSync(sidecar.tempDir),
  };
}

/** `init` and then `generate`, in a fresh checkout and with the request's variables on top, as argocd-cmp-server runs them. */
async function stock(operator: Record<string, string> = {}) {
  const [home, temp, work] = [testFolder(), testFolder(), testFolder()];
  let calls = 0;
  let log = '';
  return {
    async generate(files: Files, { path = '.', env, parameters }: AppCall = {}) {
      const root = join(work, '_cmp_server', String(++calls));
      mkdirSync(root, { recursive: true });
      writeTree(root, files);
      const own = { PATH: process.env.PATH, HOME: home, TMPDIR: temp, GIT_CONFIG_NOSYSTEM: '1', ...operator };
      const request = { ...env, ARGOCD_APP_PARAMETERS: JSON.stringify(parameters ?? null) };
      const options = { cwd: join(root, path), env: { ...own, ARGOCD_CMP_WORKDIR: work, ...request } };
      const run = async (command: string) => {
        const { code, stdout, stderr } = await promisify(execFile)(process.execPath, [BIN, command], options).catch(
          (error) => error,
        );
        log += stderr;
        if (code !== undefined) throw new Error(stderr);
        return stdout;
      };
      await run('init');
      return objectsIn(await run('generate'));
    },
    records: async () => log,
    leftovers: () => readdirSync(temp),
  };
}

export const WAYS = [
  ['serve', served],
  ['the stock server', stock],
] as const;

/** The message that a call must fail with. */
export function failureOf(reply: Promise<unknown>): Promise<string> {
  return reply.then(
    () => Promise.reject(new Error('it did not fail')),
    (error) => error.message,
  );
}
