/** The commands' flags and help. Each command's code loads only when it runs. */

import { type Command, Option } from 'commander';
import { SIDECAR_SETTINGS } from '../settings/table.js';
import { addCommonFlags, addSettingFlags, Switch, withExamples } from './flags.js';
import type { PluginCommand } from './plugin.js';

function formatFlag(...formats: string[]): Option {
  return new Option('--format <format>', 'How to print.').choices(formats).default(formats[0]);
}

function colorFlag(): Option {
  return new Option('--color <when>', 'When to use colour.').choices(['auto', 'always', 'never']).default('auto');
}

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
    .description('Prints the manifests of a kustomization. It takes the flags of kustomize build.')
    .argument('[dir]', 'A folder with a kustomization, or a git URL.', '.')
    .option('-o, --output <path>', 'Write to this file, or one file for each object if it is a folder.')
    .addOption(formatFlag('yaml', 'json'))
    .action(async (dir: string) => (await import('./build.js')).runBuild(dir, command));
  for (const option of hiddenKustomizeFlags()) command.addOption(option);
  withExamples(addCommonFlags(command), [
    ['kustard build overlays/production | kubectl apply -f -', 'Apply an overlay'],
    ['kustard build --compat --enable-helm overlays/production', "Get kustomize's objects, with Helm charts"],
    ["kustard build 'https://github.com/acme/shop//overlays/production?ref=v1.2.0'", 'Build from git'],
    ['kustard build overlays/production -o rendered/', 'Write one file for each object into a folder'],
  ]);
}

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
    .action(async (dir: string) => (await import('./diff.js')).runDiff(dir, command));
  withExamples(addCommonFlags(command), [
    ['kustard diff overlays/production', 'See what switching this app from kustomize changes'],
    ['kustard diff --recursive', 'The same for a whole repository'],
    ['kustard diff --recursive --from origin/main --format markdown', 'Describe a pull request'],
  ]);
}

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
      (await import('./explain.js')).runExplain(dir, object, field, command),
    );
  withExamples(addCommonFlags(command), [
    ['kustard explain overlays/production Deployment/web', "Print an object with each value's origin"],
    ['kustard explain overlays/production Deployment/web spec.replicas', 'List the writes to one field'],
  ]);
}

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
    .action(async () => (await import('./plugin.js')).runPluginCommand(name, command));
  if (name === 'discover') addSettingFlags(command, 'Options:', { discovery: SIDECAR_SETTINGS.discovery });
  withExamples(addCommonFlags(command), [
    [`ARGOCD_APP_PARAMETERS='[{"name":"namePrefix","string":"eu-"}]' kustard ${name}`, "Try it in an app's folder"],
  ]);
}
