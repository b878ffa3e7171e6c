import { relative } from 'node:path';
import type { Command } from 'commander';
import { editKustomization } from '../../edit/file.js';
import { diskTree, wholeDisk, wholeDiskPath } from '../../sources/trees/disk.js';
import { isInPlace, pluginRoot, processVariables } from '../session/root.js';
import { tell } from '../terminal/output.js';
import type { Edit, EditCall } from './call.js';
import { EDITS } from './edits.js';
import type { Verb } from './syntax.js';

export async function runEdit(verb: Verb, subject: string, command: Command): Promise<void> {
  const edit = (EDITS[verb] as Record<string, Edit>)[subject] as Edit;
  const notices: string[] = [];
  const call = { ...workingFolder(), args: command.args, flags: command.opts(), notice: notices.push.bind(notices) };
  await editKustomization(call.files, call.path, (kustomization) => edit(kustomization, call));
  for (const notice of notices) tell(`warning: ${notice}\n`);
}

function workingFolder(): Pick<EditCall, 'files' | 'path'> {
  const folder = process.cwd();
  if (!isInPlace()) return { files: wholeDisk(folder), path: wholeDiskPath(folder, '.') };
  const root = pluginRoot(folder, processVariables());
  return { files: diskTree(root), path: relative(root, folder) || '.' };
}
