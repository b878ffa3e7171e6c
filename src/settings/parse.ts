import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { didYouMean } from '../diagnostics/suggest.js';
import { APP_SETTINGS, type AppSettings, OPERATOR_SETTINGS, type SettingDefinition, variableName } from './table.js';

export type SettingValue = boolean | string | number | readonly string[];

const BYTE_UNITS: Readonly<Record<string, number>> = { '': 1, Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30 };

/** Reads a setting's value. `label` is how the user spelt the setting, such as `KUSTARD_STRICT`. */
export function parseSetting(setting: SettingDefinition, text: string, label: string, place?: Place): SettingValue {
  const refuse = (expected: string, hint?: string): never => {
    throw new KustardError(`${label} must be ${expected}, not ${JSON.stringify(text)}`, place, hint);
  };
  switch (setting.type) {
    case 'switch':
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : refuse('true or false');
    case 'choice':
      if (setting.choices.includes(text)) return text;
      return refuse(`one of ${setting.choices.join(', ')}`, didYouMean(text, setting.choices));
    case 'text':
      return text;
    case 'list': {
      const items = text
        .split(',')
        .map((item) => item.trim())
        .filter(Boolean);
      const known = setting.items;
      const unknown = known && items.find((item) => !known.includes(item));
      if (!unknown) return items;
      const hint = didYouMean(unknown, known) ?? `The known ones are ${known.join(', ')}.`;
      throw new KustardError(`${label} names ${JSON.stringify(unknown)}, which is unknown`, place, hint);
    }
    case 'bytes': {
      const [, digits, unit = ''] = /^(\d{1,15})(Ki|Mi|Gi)?$/.exec(text) ?? refuse('a size such as 4096 or 64Mi');
      return Number(digits) * (BYTE_UNITS[unit] as number);
    }
    default:
      return /^\d{1,15}$/.test(text) ? Number(text) : refuse('a whole number');
  }
}

/** How an application spells settings: as annotations or as parameters. */
export interface Spelling {
  readonly noun: string;
  readonly prefix: string;
  /** Further names that are valid in the same place, for suggestions. */
  readonly others: readonly string[];
}

/** Reads one setting that an application gave, and refuses names that are unknown or the operator's. */
export function parseAppSetting(name: string, text: string, spelling: Spelling, place?: Place): Partial<AppSettings> {
  const label = `the ${spelling.noun} ${spelling.prefix}${name}`;
  if (Object.hasOwn(APP_SETTINGS, name)) {
    return { [name]: parseSetting(APP_SETTINGS[name as keyof AppSettings], text, label, place) };
  }
  if (Object.hasOwn(OPERATOR_SETTINGS, name)) {
    const hint = `Set ${variableName(name)} in the sidecar, or pass --${name}.`;
    throw new KustardError(`${label} is not allowed: only the operator can set ${name}`, place, hint);
  }
  const known = [...Object.keys(APP_SETTINGS), ...spelling.others].map((other) => spelling.prefix + other);
  const hint = didYouMean(spelling.prefix + name, known) ?? `The known ones are ${known.join(', ')}.`;
  throw new KustardError(`${label} is unknown`, place, hint);
}
