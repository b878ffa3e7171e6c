import { Command } from 'commander';
import { addEditCommand } from '../../src/cli/edit/command.js';
import { EDITS } from '../../src/cli/edit/edits.js';
import { spellOutFlags } from '../../src/cli/options/flags.js';
import { readForEdit, rewrite } from '../../src/edit/text/rewrite.js';
import { memoryTree } from '../../src/sources/trees/memory.js';

/** What lies beside the kustomization. */
export const NEIGHBOURS = {
  'a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n',
  'b.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n',
  '.hidden.yaml': '',
  'app.env': 'E=1\n',
  'parts/x/kustomization.yaml': 'kind: Component\nnamePrefix: x-\n',
  'parts/y/kustomization.yaml': 'kind: Component\nnamePrefix: y-\n',
};

/** Runs a command line of `kustard edit` on a text, without a process or a disk. */
export async function applyEdit(text: string, line: string | string[]) {
  const [verb, subject, ...rest] = typeof line === 'string' ? line.split(' ') : line;
  const program = new Command().exitOverride().configureOutput({ writeErr() {} });
  addEditCommand(program, ['edit', verb, subject]);
  const command = program.commands[0].commands[0].commands[0].action(() => {});
  command.parse(spellOutFlags(rest, command), { from: 'user' });
  const source = { name: 'kustomization.yaml', text };
  const before = readForEdit(source);
  const files = memoryTree({ ...NEIGHBOURS, 'kustomization.yaml': text });
  const call = { args: command.args, flags: command.opts(), files, path: '.', notice() {} };
  return rewrite(source, before, EDITS[verb][subject](before, call));
}
