import { type Command, Option } from 'commander';
import { parseSetting } from '../../settings/parse.js';
import { addApplicationFlags, repeatable } from '../apps/flags.js';
import { addCommonFlags, colorFlag, formatFlag, Switch, withExamples } from '../options/flags.js';

function readLength(text: string): number {
  return parseSetting({ type: 'count', default: 0, title: '', help: '' }, text, '--max-length') as number;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .summary('Show what a change does to your apps, or what differs from kustomize.')
    .description(
      'Shows what changed since a git revision, or what differs from kustomize, field by field and with the line ' +
        'that causes it. Secret values are masked. Exits 0 if nothing differs, 1 if something does, and 2 on trouble.',
    )
    .argument('[dirs...]', 'Folders with a kustomization. The default is the working folder.')
    .option('--from <revision>', 'Compare the working tree with this git revision. main... is the merge base.')
    .option('--kustomize <program>', 'Compare with this kustomize. The default is to compare with --compat.')
    .addOption(new Switch('recursive', 'Cover every kustomization in the folders and below them.'))
    .addOption(
      new Switch('affected', 'Cover only the apps that a changed file reaches. On with --apps or --name-only.'),
    )
    .addOption(repeatable('--exclude <pattern>', 'Leave out these folders or Applications.'))
    .addOption(new Switch('name-only', 'Print only the names of the apps.'))
    .addOption(formatFlag('text', 'json', 'markdown'))
    .addOption(
      new Option('--max-length <n>', "The most characters of Markdown. Default: GitHub's 65536.").argParser(readLength),
    )
    .option('--source-url <url>', 'In Markdown, link each place to its file below this address.')
    .addOption(colorFlag())
    .action(async (dirs: string[]) => (await import('./run.js')).runDiff(dirs, command));
  withExamples(addCommonFlags(addApplicationFlags(command)), [
    ['kustard diff --apps argocd/ --from origin/main...', 'See what a branch does to each Application'],
    ['kustard diff --recursive --affected --from origin/main... --format markdown', 'The same by folder, as a comment'],
    ['kustard diff --recursive --kustomize kustomize', 'See what switching a repository from kustomize changes'],
  ]);
}
