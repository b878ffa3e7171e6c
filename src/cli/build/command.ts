import { type Command, Option } from 'commander';
import { addApplicationFlags, wantsApplications } from '../apps/flags.js';
import { addCommonFlags, formatFlag, Switch, withExamples } from '../options/flags.js';

/** Flags of `kustomize build` that are deprecated there, or that only concern functions in containers. */
function hiddenKustomizeFlags(): Option[] {
  return [
    new Option('--reorder <order>').choices(['legacy', 'none']),
    new Switch('enable-managedby-label', ''),
    new Switch('as-current-user', ''),
    new Switch('network', ''),
    new Option('--network-name <name>'),
    new Option('--mount <mount>'),
    new Option('-e, --env <variable>'),
  ].map((option) => option.hideHelp());
}

export function addBuildCommand(program: Command): void {
  const command = program
    .command('build')
    .summary('Print the manifests of a kustomization.')
    .description(
      'Prints the manifests of a kustomization, or of Argo CD Applications. It takes the flags of kustomize build.',
    )
    .argument('[dir]', 'A folder with a kustomization, or a git URL.', '.')
    .option(
      '-o, --output <path>',
      'Write to this file, or one file for each object if it is a folder. With --apps, a folder for each Application.',
    )
    .addOption(formatFlag('yaml', 'json'))
    .action(async (dir: string) => {
      if (wantsApplications(command.opts())) await (await import('./applications.js')).buildApplications(command);
      else await (await import('./run.js')).runBuild(dir, command);
    });
  for (const option of hiddenKustomizeFlags()) command.addOption(option);
  withExamples(addCommonFlags(addApplicationFlags(command)), [
    ['kustard build overlays/production | kubectl apply -f -', 'Apply an overlay'],
    ['kustard build --compat --enable-helm overlays/production', "Get kustomize's objects, with Helm charts"],
    ["kustard build 'https://github.com/acme/shop//overlays/production?ref=v1.2.0'", 'Build from git'],
    ['kustard build overlays/production -o rendered/', 'Write one file for each object into a folder'],
    ['kustard build --apps argocd/ --app shop-production', 'Render an Application as Argo CD would'],
  ]);
}
