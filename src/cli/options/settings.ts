import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { parseSetting } from '../../settings/parse.js';
import {
  APP_SETTINGS,
  type AppSettings,
  OPERATOR_SETTINGS,
  type OperatorSettings,
  operatorSettings,
  type SettingDefinition,
  variableName,
} from '../../settings/table.js';
import { systemReason } from '../../sources/system/errors.js';
import { decodeText } from '../../yaml/decode.js';

type Table = Readonly<Record<string, SettingDefinition>>;

/** What the process was told, by variables and by flags. */
export interface Settings {
  /** The process's variables, on top of those from `--env-file`. */
  readonly env: ReadonlyMap<string, string>;
  readonly operator: OperatorSettings;
  /** App settings from variables. Annotations override them. */
  readonly defaults: Partial<AppSettings>;
  /** App settings from flags. They override annotations. */
  readonly settings: Partial<AppSettings>;
  /** What the person who set these should hear. */
  readonly notices: readonly string[];
}

export async function readSettings(command: Command): Promise<Settings> {
  const envFile: string | undefined = command.opts().envFile;
  const variables = { ...(envFile === undefined ? {} : await readEnvFile(envFile)), ...process.env };
  const env = new Map(Object.entries(variables as Record<string, string>));
  const given: Partial<OperatorSettings> = {
    ...fromVariables(OPERATOR_SETTINGS, env),
    ...fromFlags(OPERATOR_SETTINGS, command),
  };
  return {
    env,
    operator: operatorSettings(given),
    defaults: fromVariables(APP_SETTINGS, env),
    settings: fromFlags(APP_SETTINGS, command),
    notices: misspeltVariables(env),
  };
}

async function readEnvFile(path: string): Promise<Record<string, string>> {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new KustardError(`cannot read the --env-file ${path}: ${systemReason(error)}`);
  }
  const { default: dotenv } = await import('dotenv');
  return dotenv.parse(decodeText(bytes, path));
}

/** An empty variable counts as unset: that is what a chart's empty value renders. */
function fromVariables(table: Table, env: ReadonlyMap<string, string>): object {
  const values = Object.entries(table).flatMap(([name, setting]) => {
    const text = env.get(variableName(name));
    return text ? [[name, parseSetting(setting, text, variableName(name))]] : [];
  });
  return Object.fromEntries(values);
}

function fromFlags(table: Table, command: Command): object {
  const values = command.options.flatMap((option) => {
    const value = command.getOptionValue(option.attributeName());
    return Object.hasOwn(table, option.name()) && value !== undefined ? [[option.name(), value]] : [];
  });
  return Object.fromEntries(values);
}

/** Only near misses, and no error: Kubernetes sets KUSTARD_PORT and the like for a Service named kustard. */
function misspeltVariables(env: ReadonlyMap<string, string>): string[] {
  const prefix = variableName('');
  const known = Object.keys({ ...APP_SETTINGS, ...OPERATOR_SETTINGS }).map(variableName);
  const bare = (variable: string): string => variable.slice(prefix.length);
  return [...env.keys()]
    .filter((variable) => variable.startsWith(prefix) && !known.includes(variable))
    .filter((variable) => didYouMean(bare(variable), known.map(bare)))
    .map((variable) => `${variable} is no setting. ${didYouMean(variable, known)}`);
}
