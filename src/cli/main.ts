#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { addBuildCommand, addDiffCommand, addExplainCommand, addPluginCommands } from './commands.js';
import { spellOutFlags } from './flags.js';
import { describeProgram } from './program.js';
import { addServeCommand } from './serve-command.js';

const program = describeProgram(new Command('kustard'));
addBuildCommand(program);
addDiffCommand(program);
addExplainCommand(program);
addServeCommand(program);
addPluginCommands(program);

const args = process.argv.slice(2);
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
