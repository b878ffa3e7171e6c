import type { Command } from 'commander';
import { addApplicationFlags } from '../apps/flags.js';
import { addCommonFlags, colorFlag, formatFlag, Switch, withExamples } from '../options/flags.js';

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .summary('Find what a cluster would refuse, at the line that caused it.')
    .description(
      'Builds each kustomization and reports what an API server would refuse, and references that just miss. It ' +
        'needs no cluster. Exits 0 if there is no error, 1 if there is one, and 2 if it cannot run.',
    )
    .argument('[dirs...]', 'Folders with a kustomization. The default is the working folder.')
    .addOption(new Switch('recursive', 'Cover every kustomization in the folders and below them.'))
    .option('--from <revision>', 'Report only the findings that this git revision did not have.')
    .option(
      '--kube-version <version>',
      "The cluster's version, such as 1.31. Default: KUBE_VERSION, or the newest known.",
    )
    .option(
      '--crds <path>',
      'A file or folder with CustomResourceDefinitions. May be repeated.',
      (path: string, earlier: string[] = []) => [...earlier, path],
    )
    .addOption(formatFlag('text', 'json', 'github', 'sarif'))
    .addOption(colorFlag())
    .action(async (dirs: string[]) => (await import('./run.js')).runCheck(dirs, command));
  withExamples(addCommonFlags(addApplicationFlags(command)), [
    ['kustard check overlays/production --kube-version 1.31', 'Check an overlay for a cluster'],
    ['kustard check --apps argocd/ --crds crds/', "Check a repository's Applications, with more custom resources"],
    ['kustard check --recursive --from origin/main --format github', "Annotate a pull request's new findings"],
  ]);
}
