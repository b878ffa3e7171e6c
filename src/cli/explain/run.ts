import type { Command } from 'commander';
import { explain } from '../../report/explain.js';
import { showLines } from '../../report/lines.js';
import { readSettings } from '../options/settings.js';
import { buildTarget } from '../session/target.js';
import { useColor } from '../terminal/color.js';
import { print } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';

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
