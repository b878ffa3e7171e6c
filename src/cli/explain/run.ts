import type { Command } from 'commander';
import { explain } from '../../report/explain/explain.js';
import { showLines } from '../../report/fields/lines.js';
import { type ApplicationFlags, wantsApplications } from '../apps/flags.js';
import { readSettings } from '../options/settings.js';
import { buildTarget } from '../session/target.js';
import { type ColorChoice, useColor } from '../terminal/color.js';
import { print } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';

export async function runExplain(command: Command): Promise<void> {
  const flags = command.opts<ApplicationFlags & { color: ColorChoice }>();
  const words = [...command.args];
  const dir = wantsApplications(flags) ? undefined : words.shift();
  const [object, field, extra] = words;
  if (object === undefined)
    command.error(`error: missing required argument '${dir || wantsApplications(flags) ? 'object' : 'dir'}'`);
  if (extra !== undefined) command.error('error: too many arguments. With --apps or --app, leave out the folder.');
  const settings = await readSettings(command);
  const built =
    dir === undefined
      ? await (await import('./application.js')).renderHolder(object, flags, settings)
      : await buildTarget(dir, settings, { trace: true, encryptedFiles: 'placeholders' });
  const lines = explain(built, object, field);
  tellWarnings(
    settings.notices,
    built.warnings.filter(({ code }) => code === 'placeholder'),
  );
  await print(showLines(lines, useColor(flags.color)));
}
