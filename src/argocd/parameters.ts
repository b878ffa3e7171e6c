import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import { parseAppSetting, parseSetting } from '../settings/parse.js';
import { APP_SETTINGS, type AppSettings } from '../settings/table.js';
import { KUSTOMIZE_OPTIONS, type KustomizeOptions, type OptionName, type OptionValue } from './options.js';
import type { Environment } from './variables.js';

/** Argo CD sends it if, and only if, the Application has a `plugin:` section. */
export const PARAMETERS_VARIABLE = 'ARGOCD_APP_PARAMETERS';

interface Parameter {
  readonly name: string;
  readonly string: string;
  readonly array: readonly string[];
  readonly map: readonly (readonly [string, string])[];
}

export interface Parameters {
  readonly settings: Partial<AppSettings>;
  readonly options: KustomizeOptions;
}

const SPELLING = { noun: 'parameter', prefix: '', others: Object.keys(KUSTOMIZE_OPTIONS) };

export function readParameters(env: Environment): Parameters {
  const settings: Partial<AppSettings> = {};
  const options: Partial<Record<OptionName, OptionValue>> = {};
  const seen = new Set<string>();
  for (const parameter of decode(env.get(PARAMETERS_VARIABLE) || 'null')) {
    const { name } = parameter;
    if (seen.has(name)) throw new KustardError(`the parameter ${name} is given twice`);
    seen.add(name);
    if (Object.hasOwn(KUSTOMIZE_OPTIONS, name)) {
      const value = optionValue(parameter);
      if (value !== undefined) options[name as OptionName] = value;
    } else {
      Object.assign(settings, settingOf(parameter));
    }
  }
  return { settings, options: options as KustomizeOptions };
}

function decode(json: string): Parameter[] {
  const refuse = (): never => {
    throw new KustardError(
      `${PARAMETERS_VARIABLE} is not a JSON array of parameters`,
      NOWHERE,
      'Each has a name and a string, an array of strings or a map of strings: [{"name": "strict", "string": "true"}]',
    );
  };
  const text = (value: unknown): string => (typeof value === 'string' ? value : refuse());
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : refuse());
  const record = (value: unknown): Record<string, unknown> =>
    typeof value === 'object' && value && !Array.isArray(value) ? (value as Record<string, unknown>) : refuse();
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    // The parser's own message quotes the text, which may hold a patch to a Secret.
    refuse();
  }
  return list(parsed ?? [])
    .map(record)
    .map((entry) => ({
      name: text(entry.name),
      string: text(entry.string ?? ''),
      array: list(entry.array ?? []).map(text),
      map: Object.entries(record(entry.map ?? {})).map(([key, value]) => [key, text(value)] as const),
    }));
}

function settingOf(parameter: Parameter): Partial<AppSettings> {
  const { name } = parameter;
  if (name === 'version') {
    const hint = 'Remove it. The parameter compat gives the objects of kustomize 5.8.1.';
    throw new KustardError('the parameter version does not apply: kustard runs no kustomize program', NOWHERE, hint);
  }
  // Argo CD's UI leaves an empty string behind when a field is cleared.
  if (Object.hasOwn(APP_SETTINGS, name) && !stringOf(parameter)) return {};
  return parseAppSetting(name, parameter.string, SPELLING);
}

function stringOf({ name, string, array, map }: Parameter): string {
  if (array.length || map.length) throw new KustardError(`the parameter ${name} takes a string`);
  return string;
}

/** A lone string counts as one item. */
function arrayOf({ name, string, array, map }: Parameter): string[] {
  if (map.length) throw new KustardError(`the parameter ${name} takes an array, not a map`);
  return [string, ...array].filter(Boolean);
}

/** Pairs may also be items such as `web=3`, as the argocd command spells them. */
function mapOf(parameter: Parameter): Map<string, string> {
  const items = arrayOf({ ...parameter, map: [] }).map((item): [string, string] => {
    const equals = item.indexOf('=');
    if (equals < 0) throw new KustardError(`the parameter ${parameter.name} takes a map, or an array of name=value`);
    return [item.slice(0, equals), item.slice(equals + 1)];
  });
  const pairs = new Map([...items, ...parameter.map]);
  if (pairs.has('')) throw new KustardError(`the parameter ${parameter.name} has an entry without a name`);
  return pairs;
}

function optionValue(parameter: Parameter): OptionValue | undefined {
  const option = KUSTOMIZE_OPTIONS[parameter.name as OptionName];
  switch (option.type) {
    case 'text':
      return stringOf(parameter) || undefined;
    case 'switch': {
      const text = stringOf(parameter) || 'false';
      return parseSetting({ ...option, default: false }, text, `the parameter ${parameter.name}`) === true;
    }
    case 'array': {
      const items = arrayOf(parameter);
      return items.length ? items : undefined;
    }
    case 'map': {
      const pairs = mapOf(parameter);
      return pairs.size ? pairs : undefined;
    }
  }
}
