import type { Command } from 'commander';
import { SIDECAR_SETTINGS } from '../../settings/table.js';
import { addCommonFlags, addSettingFlags, withExamples } from '../options/flags.js';

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .summary("Be Argo CD's sidecar, and stay warm.")
    .description(
      "Serves Argo CD's plugin protocol on sockets in ARGOCD_PLUGINSOCKFILEPATH, and probes and metrics over HTTP. " +
        'With the variable KUSTARD_API_TOKEN it also serves previews, at POST /v1/render.',
    )
    .action(async () => (await import('./run.js')).runServe(command));
  withExamples(addCommonFlags(addSettingFlags(command, 'Server:', SIDECAR_SETTINGS)), [
    ['kustard serve --http-host 0.0.0.0', 'Run as the sidecar, with probes that the kubelet can reach'],
    ['KUSTARD_API_TOKEN=$(cat token) kustard serve --plugin-sockets=false', 'Serve previews only'],
  ]);
}
