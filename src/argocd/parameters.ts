import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import { parseAppSetting, parseSetting } from '../settings/parse.js';
import { APP_SETTINGS, type AppSettings, type SettingDefinition } from '../settings/table.js';
import { fromValue } from '../yaml/json.js';
import { readDocuments } from '../yaml/read.js';
import { mapScalars, type Node, nodeAt, type Scalar, textOf } from '../yaml/tree.js';
import { KUSTOMIZE_OPTIONS, type KustomizeOptions, type OptionName, type OptionValue } from './source/options.js';
import { type Parameter, readParameter } from './source/source.js';
import type { Environment } from './variables.js';

/** Argo CD sends it if, and only if, the Application has a `plugin:` section. */
export const PARAMETERS_VARIABLE = 'ARGOCD_APP_PARAMETERS';

/** Announced to show warnings. The UI sends it back if a person edits it. */
export const WARNINGS_PARAMETER = 'warnings';

export interface Parameters {
  readonly settings: Partial<AppSettings>;
  readonly options: KustomizeOptions;
}

const SPELLING = { noun: 'parameter', prefix: '', others: Object.keys(KUSTOMIZE_OPTIONS) };

/** The parameters that Argo CD sent. They come from no file, so messages name each as they would a file. */
export function sentParameters(env: Environment): Parameter[] {
  try {
    return (JSON.parse(env.get(PARAMETERS_VARIABLE) || 'null') ?? []).map((value: unknown) => {
      const entry = fromValue(value);
      const name = `parameter ${textOf(nodeAt(entry, 'name'))}`;
      const placed = mapScalars(entry, (item) =>
        item.with({ place: { source: { name, text: item.text }, offset: 0 } }),
      );
      const parameter = readParameter(placed);
      return { ...parameter, name: parameter.name.with({ place: NOWHERE }) };
    });
  } catch {
    // The parser's own message quotes the text, which may hold a patch to a Secret.
    throw new KustardError(
      `${PARAMETERS_VARIABLE} is not a JSON array of parameters`,
      NOWHERE,
      'Each has a name and a string, an array of strings or a map of strings: [{"name": "strict", "string": "true"}]',
    );
  }
}

export function readParameters(parameters: readonly Parameter[]): Parameters {
  const settings: Partial<AppSettings> = {};
  const options: Partial<Record<OptionName, OptionValue>> = {};
  const seen = new Set<string>();
  for (const parameter of parameters) {
    const name = parameter.name.text;
    if (seen.has(name)) throw refusal(parameter, 'is given twice');
    seen.add(name);
    if (Object.hasOwn(KUSTOMIZE_OPTIONS, name)) {
      const value = optionValue(parameter);
      if (value !== undefined) options[name as OptionName] = value;
    } else if (name !== WARNINGS_PARAMETER) {
      Object.assign(settings, settingOf(parameter));
    }
  }
  return { settings, options: options as KustomizeOptions };
}

function refusal({ name }: Parameter, fault: string, hint?: string): KustardError {
  return new KustardError(`the parameter ${name.text} ${fault}`, name, hint);
}

function settingOf(parameter: Parameter): Partial<AppSettings> {
  const { name } = parameter;
  if (name.text === 'version') {
    const hint = 'Remove it. The parameter compat gives the objects of kustomize 5.8.1.';
    throw refusal(parameter, 'does not apply: kustard runs no kustomize program', hint);
  }
  if (!Object.hasOwn(APP_SETTINGS, name.text)) return parseAppSetting(name.text, '', SPELLING, name);
  const { type }: SettingDefinition = APP_SETTINGS[name.text as keyof AppSettings];
  const text = type === 'list' ? arrayOf(parameter).map(textOf).join(',') : textOf(stringOf(parameter));
  return text ? parseAppSetting(name.text, text, SPELLING, name) : {};
}

/** Argo CD's UI leaves an empty string behind when a field is cleared, so that counts as none. */
function stringOf(parameter: Parameter): Scalar | undefined {
  const { string, array, map } = parameter;
  if (array.length || map.length) throw refusal(parameter, 'takes a string');
  return string?.text ? string : undefined;
}

/** A lone string counts as one item. */
function arrayOf(parameter: Parameter): Scalar[] {
  const { string, array, map } = parameter;
  if (map.length) throw refusal(parameter, 'takes an array, not a map');
  return [...(string ? [string] : []), ...array].filter(textOf);
}

/** Pairs may also be items such as `web=3`, as the argocd command spells them. */
function mapOf(parameter: Parameter): Map<string, Scalar> {
  const items = arrayOf({ ...parameter, map: [] }).map((item): [string, Scalar] => {
    const equals = item.text.indexOf('=');
    if (equals < 0) throw refusal(parameter, 'takes a map, or an array of name=value');
    return [item.text.slice(0, equals), item.with({ text: item.text.slice(equals + 1) })];
  });
  const pairs = new Map([...items, ...parameter.map]);
  if (pairs.has('')) throw refusal(parameter, 'has an entry without a name');
  return pairs;
}

/** An item is one entry of `patches`, or a list of them. */
function patchEntries(item: Scalar): readonly Node[] {
  const documents = readDocuments({ name: item.source?.name ?? '', text: item.text, within: item });
  return documents.flatMap((document) => (document.kind === 'list' ? document.items : [document]));
}

function optionValue(parameter: Parameter): OptionValue {
  const { name } = parameter;
  const option = KUSTOMIZE_OPTIONS[name.text as OptionName];
  switch (option.type) {
    case 'text':
      return stringOf(parameter);
    case 'switch': {
      const text = stringOf(parameter)?.text ?? 'false';
      return parseSetting({ ...option, default: false }, text, `the parameter ${name.text}`, name) === true;
    }
    case 'array': {
      const items = name.text === 'patches' ? arrayOf(parameter).flatMap(patchEntries) : arrayOf(parameter);
      return items.length ? items : undefined;
    }
    case 'map': {
      const pairs = mapOf(parameter);
      return pairs.size ? pairs : undefined;
    }
  }
}
