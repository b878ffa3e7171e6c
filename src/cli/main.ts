import { Command, CommanderError } from 'commander';
import { addAppsCommand } from './apps/command.js';
import { addBuildCommand } from './build/command.js';
import { addCheckCommand } from './check/command.js';
import { addDiffCommand } from './diff/command.js';
import { addEditCommand } from './edit/command.js';
import { addExplainCommand } from './explain/command.js';
import { spellOutFlags } from './options/flags.js';
import { addPluginCommand, PLUGIN_COMMAND_NAMES } from './plugin/command.js';
import { describeProgram } from './program.js';
import { addServeCommand } from './serve/command.js';
import { addVersionCommand } from './version/command.js';

const COMMANDS = new Map<string, (program: Command, args: readonly string[]) => void>([
  ['build', addBuildCommand],
  ['apps', addAppsCommand],
  ['diff', addDiffCommand],
  ['explain', addExplainCommand],
  ['check', addCheckCommand],
  ['edit', addEditCommand],
  ['version', addVersionCommand],
  ['serve', addServeCommand],
  ...PLUGIN_COMMAND_NAMES.map((name) => [name, (program: Command) => addPluginCommand(program, name)] as const),
]);

/** The innermost command that the first words name, such as `edit set image`. */
function namedCommand(parent: Command, [name, ...rest]: readonly string[]): Command | undefined {
  const command = parent.commands.find((candidate) => candidate.name() === name);
  return command && (namedCommand(command, rest) ?? command);
}

/** Runs the command line, and sets the process's exit code. */
export async function main(args: readonly string[]): Promise<void> {
  const program = describeProgram(new Command('kustard'));
  // Declaring every command's flags takes longer than a small build, so a named command is declared alone.
  const named = COMMANDS.get(args[0] ?? '');
  for (const add of named ? [named] : COMMANDS.values()) add(program, args);

  const command = namedCommand(program, args);
  // As with diff(1), 1 means that these found something, and 2 means trouble.
  const failure = ['diff', 'check'].includes(command?.name() ?? '') ? 2 : 1;

  try {
    await program.parseAsync(command ? spellOutFlags(args, command) : args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode && failure;
    } else {
      const { reportFailure } = await import('./terminal/failure.js');
      process.exitCode = reportFailure(error, command?.opts().stackTrace === true) ?? failure;
    }
  }
}
