import { didYouMean } from '../diagnostics/suggest.js';
import type { SettingDefinition } from './table.js';

/** What is wrong with settings that a program gave as values. JavaScript callers have no types to tell them. */
export function settingFaults(given: object | undefined, table: Readonly<Record<string, SettingDefinition>>): string[] {
  return Object.entries(given ?? {}).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const setting = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!setting)
      return `the setting ${name} is unknown here, and has no effect. ${didYouMean(name, Object.keys(table)) ?? ''}`.trim();
    const known = setting.type === 'choice' ? setting.choices : setting.type === 'list' ? setting.items : undefined;
    const unknown = known ? [value].flat().filter((item) => !known.includes(item)) : [];
    return unknown.map((item) =>
      `the setting ${name} does not know ${JSON.stringify(item)}. ${didYouMean(String(item), known ?? []) ?? ''}`.trim(),
    );
  });
}
