import { relative } from 'node:path';
import type { Command } from 'commander';
import type { PluginCall } from '../../argocd/call.js';
import { appFields, createLog, warningFields } from '../../argocd/log.js';
import type { BuildResult } from '../../engine/interfaces/request.js';
import { diskTree } from '../../sources/trees/disk.js';
import { readSettings, type Settings } from '../options/settings.js';
import { pluginRoot, processVariables, refuseEnvFileOfRepository } from '../session/root.js';
import { tunedWhenLarge } from '../session/tune.js';
import { print } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';

export type PluginCommand = 'init' | 'generate' | 'discover' | 'parameters';

type Run = (call: PluginCall, settings: Settings) => Promise<void>;

const COMMANDS: Readonly<Record<PluginCommand, Run>> = {
  async init(call, settings) {
    const { prepare } = await import('../../argocd/plugin.js');
    await withSources(call, settings, prepare);
    // The stock server logs a warning for a command that prints nothing.
    await print('# The app loads.\n');
  },

  async generate(call, settings) {
    const [{ generate }, { formatManifests }] = await Promise.all([
      import('../../argocd/plugin.js'),
      import('../terminal/manifests.js'),
    ]);
    const result = await withSources({ ...call, encryptedFiles: 'decrypt' }, settings, generate);
    const docs = result.objects.map(({ doc }) => doc);
    await print(formatManifests(docs, 'yaml'));
    if (process.stderr.isTTY) tellWarnings(settings.notices, result.warnings);
    else logResult(result, settings);
  },

  async discover(call) {
    const { matches } = await import('../../argocd/discovery.js');
    const { discovery } = call.operator;
    if (matches(call, discovery === 'auto' ? 'requested' : discovery)) await print(`${call.path}\n`);
  },

  async parameters(call, settings) {
    const { parametersTab } = await import('../../argocd/plugin.js');
    await print(`${JSON.stringify(await withSources(call, settings, parametersTab), null, 2)}\n`);
  },
};

export async function runPluginCommand(name: PluginCommand, command: Command): Promise<void> {
  const folder = process.cwd();
  const root = pluginRoot(folder, processVariables());
  refuseEnvFileOfRepository(command.opts().envFile, root);
  const settings = await readSettings(command);
  const files = tunedWhenLarge(diskTree(root));
  await COMMANDS[name]({ ...settings, files, path: relative(root, folder) || '.' }, settings);
}

async function withSources<T>(
  call: PluginCall,
  settings: Settings,
  work: (call: PluginCall) => Promise<T>,
): Promise<T> {
  const { withHost, withSignals } = await import('../session/host.js');
  return withSignals(settings, (options) =>
    withHost({ ...options, plugin: { env: call.env } }, (host) => work({ ...call, host, signal: options.signal })),
  );
}

function logResult({ objects, warnings }: BuildResult, { env, notices }: Settings): void {
  const [log, app] = [createLog(env), appFields(env)];
  for (const notice of notices) log.warn(app, notice);
  for (const warning of warnings) log.warn({ ...app, ...warningFields(warning) }, warning.message);
  const durationMs = Math.round(process.uptime() * 1000);
  log.info({ ...app, objects: objects.length, warnings: warnings.length, durationMs }, 'generated manifests');
}
