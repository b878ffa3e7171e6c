import { type Command, Option } from 'commander';
import { KustardError } from '../../diagnostics/error.js';
import { parseSetting, type SettingValue } from '../../settings/parse.js';
import { showDefault } from '../../settings/show.js';
import { ACCESS_SETTINGS, APP_SETTINGS, LIMITS, type SettingDefinition } from '../../settings/table.js';

/** A flag that is on when given bare, and also takes `=false` as Go programs do. */
export class Switch extends Option {
  constructor(name: string, description: string) {
    super(`--${name}`, description);
    // Commander has no value that must be attached, so `spellOutFlags` attaches one to each bare switch.
    this.required = true;
    this.argParser((text) => {
      if (/^(1|t|true|0|f|false)$/i.test(text)) return /^[1t]/i.test(text);
      throw new KustardError(`--${name} must be true or false, not ${JSON.stringify(text)}`);
    });
  }
}

/** Lets commander read flags as Go programs do: a bare switch becomes `--name=true`, and `-o=x` `--output=x`. */
export function spellOutFlags(args: readonly string[], command: Command): string[] {
  const spelt = [...args];
  for (let index = 0; index < spelt.length && spelt[index] !== '--'; index++) {
    const arg = spelt[index] as string;
    const attached = command.options.find(({ short }) => short && arg.startsWith(`${short}=`));
    const option = command.options.find(({ long, short }) => arg === long || arg === short);
    if (option instanceof Switch) spelt[index] = `${option.long}=true`;
    else if (option?.required) index++;
    else if (attached) spelt[index] = `${attached.long}${arg.slice(2)}`;
  }
  return spelt;
}

const PLACEHOLDERS = { choice: 'choice', text: 'text', list: 'list', count: 'n', bytes: 'size', seconds: 'seconds' };

/** The flag of a row in the settings table. */
class SettingFlag extends Option {
  constructor(name: string, setting: Exclude<SettingDefinition, { type: 'switch' }>) {
    super(`--${name} <${PLACEHOLDERS[setting.type]}>`, describe(name, setting));
    this.argParser((text, earlier: SettingValue | undefined) => {
      const value = parseSetting(setting, text, `--${name}`);
      return Array.isArray(earlier) ? earlier.concat(value) : value;
    });
  }
}

function describe(name: string, setting: SettingDefinition): string {
  if (setting.type === 'switch') return setting.default ? `${setting.help} On, unless --${name}=false.` : setting.help;
  const choices = setting.type === 'choice' ? ` One of ${setting.choices.join(', ')}.` : '';
  const fallback = showDefault(setting);
  return `${setting.help}${choices}${fallback && ` Default: ${fallback}.`}`;
}

export function addSettingFlags(
  command: Command,
  heading: string,
  table: Readonly<Record<string, SettingDefinition>>,
): Command {
  for (const [name, setting] of Object.entries(table)) {
    const flag = setting.type === 'switch' ? new Switch(name, describe(name, setting)) : new SettingFlag(name, setting);
    command.addOption(flag.helpGroup(heading));
  }
  return command;
}

/** The flags of every command that builds. `readSettings` reads them. */
export function addCommonFlags(command: Command): Command {
  command
    .option('--env-file <file>', 'Read KUSTARD_* and other variables from a dotenv file.')
    .addOption(new Switch('stack-trace', 'Show where in kustard an error arose.'));
  addSettingFlags(command, 'Settings (each is also a variable: --strict is KUSTARD_STRICT=true):', APP_SETTINGS);
  addSettingFlags(command, 'Access:', ACCESS_SETTINGS);
  return addSettingFlags(command, 'Limits:', LIMITS);
}

export function withExamples(command: Command, examples: readonly (readonly [line: string, note: string])[]): Command {
  const text = examples.map(([line, note]) => `  # ${note}\n  ${line}`).join('\n\n');
  return command.addHelpText('after', `\nExamples:\n${text}`);
}

export function formatFlag(...formats: string[]): Option {
  return new Option('--format <format>', 'How to print.').choices(formats).default(formats[0]);
}

export function colorFlag(): Option {
  return new Option('--color <when>', 'When to use colour.').choices(['auto', 'always', 'never']).default('auto');
}
