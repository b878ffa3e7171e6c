import type { Command } from 'commander';
import { addCommonFlags, colorFlag, withExamples } from '../options/flags.js';

export function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .summary('Show which file and line set each value.')
    .description('Shows which file and line set each value of an object, or every write to one field.')
    .argument('<dir>', 'A folder with a kustomization, or a git URL.')
    .argument('<object>', 'KIND/NAME or KIND/NAMESPACE/NAME. An earlier name of the object works too.')
    .argument('[field]', 'A path such as spec.template.spec.containers[name=web].image.')
    .addOption(colorFlag())
    .action(async (dir: string, object: string, field: string | undefined) =>
      (await import('./run.js')).runExplain(dir, object, field, command),
    );
  withExamples(addCommonFlags(command), [
    ['kustard explain overlays/production Deployment/web', "Print an object with each value's origin"],
    ['kustard explain overlays/production Deployment/web spec.replicas', 'List the writes to one field'],
  ]);
}
