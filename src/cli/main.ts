import { Command, CommanderError } from 'commander';
import { addAppsCommand } from './apps/command.js';
import { addBuildCommand } from './build/command.js';
import { addDiffCommand } from './diff/command.js';
import { addExplainCommand } from './explain/command.js';
import { spellOutFlags } from './options/flags.js';
import { addPluginCommand, PLUGIN_COMMAND_NAMES } from './plugin/command.js';
import { describeProgram } from './program.js';
import { addServeCommand } from './serve/command.js';

const COMMANDS = new Map<string, (program: Command) => void>([
  ['build', addBuildCommand],
  ['apps', addAppsCommand],
  ['diff', addDiffCommand],
  ['explain', addExplainCommand],
  ['serve', addServeCommand],
  ...PLUGIN_COMMAND_NAMES.map((name) => [name, (program: Command) => addPluginCommand(program, name)] as const),
]);

/** Runs the command line, and sets the process's exit code. */
export async function main(args: readonly string[]): Promise<void> {
  const program = describeProgram(new Command('kustard'));
  // Declaring every command's flags takes longer than a small build, so a named command is declared alone.
  const named = COMMANDS.get(args[0] ?? '');
  for (const add of named ? [named] : COMMANDS.values()) add(program);

  const command = program.commands.find((candidate) => candidate.name() === args[0]);
  // As with diff(1), 1 means "different" there, and 2 means trouble.
  const failure = command?.name() === 'diff' ? 2 : 1;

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
