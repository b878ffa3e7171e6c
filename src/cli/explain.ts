import type { Command } from 'commander';
import { explain } from '../report/explain.js';
import { showLines } from '../report/lines.js';
import { useColor } from './color.js';
import { print } from './output.js';
import { readSettings } from './settings.js';
import { buildTarget } from './target.js';
import { tellWarnings } from './warnings.js';

export async function runExplain(
  dir: string,
  object: string,
  field: string | undefined,
  command: Command,
): Promise<void> {
  const settings = await readSettings(command);
  const { objects } = await buildTarget(dir, settings, { trace: true });
  const lines = explain(objects, object, field);
  tellWarnings(settings.notices);
  await print(showLines(lines, useColor(command.opts().color)));
}
