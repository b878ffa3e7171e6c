import type { Command } from 'commander';
import { addCommonFlags, formatFlag, withExamples } from '../options/flags.js';
import { addSearchFlags } from './flags.js';

export function addAppsCommand(program: Command): void {
  const command = program
    .command('apps')
    .summary('List the Argo CD Applications that files and folders define.')
    .description(
      'Lists the Argo CD Applications that files and folders define, without a cluster. A folder with a kustomization ' +
        'is built first, ApplicationSets are expanded, and apps of apps are followed. What cannot be done offline is ' +
        'listed as skipped.',
    )
    .argument('[paths...]', 'Files and folders.', ['.'])
    .addOption(formatFlag('table', 'yaml', 'json'))
    .action(async (paths: string[]) => (await import('./run.js')).runApps(paths, command));
  withExamples(addCommonFlags(addSearchFlags(command)), [
    ['kustard apps argocd/', 'List the Applications of this checkout'],
    ['kustard apps argocd/sets.yaml --clusters clusters.yaml --format yaml', 'See what an ApplicationSet generates'],
    ['kustard apps argocd/ --format json', "Get each Application's input files and manifest-generate-paths"],
  ]);
}
