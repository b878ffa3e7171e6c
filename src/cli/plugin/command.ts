import type { Command } from 'commander';
import { SIDECAR_SETTINGS } from '../../settings/table.js';
import { addCommonFlags, addSettingFlags, withExamples } from '../options/flags.js';
import type { PluginCommand } from './run.js';

const PLUGIN_COMMANDS: Readonly<Record<PluginCommand, string>> = {
  init: 'Check that the app loads, and fetch its remote sources.',
  generate: "Print the app's manifests, with the Application's parameters applied.",
  discover: 'Print a line if the app is one for kustard.',
  parameters: "Print the parameters for Argo CD's UI.",
};

export const PLUGIN_COMMAND_NAMES = Object.keys(PLUGIN_COMMANDS) as PluginCommand[];

export function addPluginCommand(program: Command, name: PluginCommand): void {
  const summary = PLUGIN_COMMANDS[name];
  const command = program
    .command(name)
    .helpGroup('Commands of plugin.yaml:')
    .summary(summary)
    .description(`${summary} argocd-cmp-server runs it in the app's folder, with the Application's variables.`)
    .action(async () => (await import('./run.js')).runPluginCommand(name, command));
  if (name === 'discover') addSettingFlags(command, 'Options:', { discovery: SIDECAR_SETTINGS.discovery });
  withExamples(addCommonFlags(command), [
    [`ARGOCD_APP_PARAMETERS='[{"name":"namePrefix","string":"eu-"}]' kustard ${name}`, "Try it in an app's folder"],
  ]);
}
