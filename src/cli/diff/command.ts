import type { Command } from 'commander';
import { addCommonFlags, colorFlag, formatFlag, Switch, withExamples } from '../options/flags.js';

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .summary('Show what differs from kustomize, or from a git revision.')
    .description(
      "Shows what kustard's defaults change against kustomize, field by field, or what changed since a git " +
        'revision. Secret values are masked. Exits 0 if nothing differs, 1 if something does, and 2 on trouble.',
    )
    .argument('[dir]', 'A folder with a kustomization.', '.')
    .option('--from <revision>', 'Compare the working tree with this git revision.')
    .addOption(new Switch('recursive', 'Cover every kustomization in the folder and below it.'))
    .addOption(formatFlag('text', 'json', 'markdown'))
    .addOption(colorFlag())
    .action(async (dir: string) => (await import('./run.js')).runDiff(dir, command));
  withExamples(addCommonFlags(command), [
    ['kustard diff overlays/production', 'See what switching this app from kustomize changes'],
    ['kustard diff --recursive', 'The same for a whole repository'],
    ['kustard diff --recursive --from origin/main --format markdown', 'Describe a pull request'],
  ]);
}
