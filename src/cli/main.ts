import { Command, CommanderError } from 'commander';
import { addBuildCommand, addDiffCommand, addExplainCommand, addPluginCommands } from './commands.js';
import { spellOutFlags } from './flags.js';
import { describeProgram } from './program.js';
import { addServeCommand } from './serve-command.js';

/** Runs the command line, and sets the process's exit code. */
export async function main(args: readonly string[]): Promise<void> {
  const program = describeProgram(new Command('kustard'));
  addBuildCommand(program);
  addDiffCommand(program);
  addExplainCommand(program);
  addServeCommand(program);
  addPluginCommands(program);

  const command = program.commands.find((candidate) => candidate.name() === args[0]);
  // As with diff(1), 1 means "different" there, and 2 means trouble.
  const failure = command?.name() === 'diff' ? 2 : 1;

  try {
    await program.parseAsync(command ? spellOutFlags(args, command) : args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode && failure;
    } else {
      const { reportFailure } = await import('./failure.js');
      process.exitCode = reportFailure(error, command?.opts().stackTrace === true) ?? failure;
    }
  }
}
