import { type Command, CommanderError } from 'commander';
import { withExamples } from './options/flags.js';
import { ownVersion } from './version/command.js';

function showVersion(): never {
  const version = ownVersion();
  process.stdout.write(`${version}\n`);
  throw new CommanderError(0, 'commander.version', version);
}

/** What all commands share. Commands inherit it when they are added. */
export function describeProgram(program: Command): Command {
  program
    .description('Renders kustomizations, on the command line and as an Argo CD config management plugin.')
    .option('-V, --version', 'Show the version.')
    .on('option:version', showVersion)
    .helpOption('-h, --help', 'Show this help.')
    .helpCommand('help [command]', "Show a command's flags and examples.")
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  return withExamples(program, [
    ['kustard build overlays/production', 'Print the manifests'],
    ['kustard diff --recursive', 'See what switching from kustomize changes'],
    ['kustard explain overlays/production Deployment/web spec.replicas', 'See why a field has its value'],
  ]);
}
