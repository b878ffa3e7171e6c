import type { Command } from 'commander';
import { addApplicationFlags } from '../apps/flags.js';
import { addCommonFlags, colorFlag, withExamples } from '../options/flags.js';

export function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .summary('Show which file and line set each value.')
    .description('Shows which file and line set each value of an object, every write to one field, or what deleted it.')
    .usage(
      '[options] <dir> <object> [field]\n       kustard explain [options] --apps <path> --app <name> <object> [field]',
    )
    .argument('[dir]', 'A folder with a kustomization, or a git URL. Leave it out with --apps or --app.')
    .argument('[object]', 'KIND/NAME or KIND/NAMESPACE/NAME. An earlier name of the object works too.')
    .argument('[field]', 'A path such as spec.template.spec.containers[name=web].image.')
    .addOption(colorFlag())
    .action(async () => (await import('./run.js')).runExplain(command));
  withExamples(addCommonFlags(addApplicationFlags(command)), [
    ['kustard explain overlays/production Deployment/web', "Print an object with each value's origin"],
    ['kustard explain overlays/production Deployment/web spec.replicas', 'List the writes to one field'],
    ['kustard explain --apps argocd/ --app shop Deployment/web', "Take in the Application's own options too"],
  ]);
}
