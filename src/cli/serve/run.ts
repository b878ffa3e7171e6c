import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { createLog } from '../../argocd/log.js';
import type { Environment } from '../../argocd/variables.js';
import { Sidecar } from '../../server/server.js';
import { readSettings } from '../options/settings.js';
import { tuneForServing } from '../session/tune.js';

const TOKEN_VARIABLE = 'KUSTARD_API_TOKEN';
const SOCKET_FOLDER = '/home/argocd/cmp-server/plugins';
const MESSAGE_LIMIT_MIB = 100;

export async function runServe(command: Command): Promise<void> {
  tuneForServing();
  const { env, operator, defaults, settings, notices } = await readSettings(command);
  // Nothing that starts from here on may inherit the token.
  delete process.env[TOKEN_VARIABLE];
  const { [TOKEN_VARIABLE]: token, ...processEnv } = Object.fromEntries(env);
  const log = createLog(env);
  for (const notice of notices) log.warn({}, notice);

  const sidecar = new Sidecar({
    operator,
    defaults,
    settings,
    processEnv,
    discovery: operator.discovery === 'auto' ? 'marked' : operator.discovery,
    messageLimit: messageLimit(env),
    socketDir: resolve(env.get('ARGOCD_PLUGINSOCKFILEPATH') || SOCKET_FOLDER),
    tempDir: resolve(env.get('ARGOCD_CMP_WORKDIR') || tmpdir()),
    // A Secret made from a file often ends in a newline, which no header can carry.
    apiToken: token?.trim(),
    log,
  });

  // The first signal drains, and a second one stops at once.
  const hurry = new AbortController();
  const stopSignal = new Promise<string>((stop) => {
    let signals = 0;
    for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => (signals++ ? hurry.abort() : stop(name)));
  });
  try {
    await sidecar.start();
    log.info({ signal: await stopSignal }, 'draining');
  } finally {
    await sidecar.stop(hurry.signal);
  }
  log.info({}, 'stopped');
}

/** Argo CD takes its default for a value that it cannot read. */
function messageLimit(env: Environment): number {
  const text = env.get('ARGOCD_GRPC_MAX_SIZE_MB') ?? '';
  return (/^\d{1,9}$/.test(text) ? Number(text) : MESSAGE_LIMIT_MIB) * 2 ** 20;
}
