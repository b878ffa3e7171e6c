import type { SettingDefinition } from './table.js';

const MIB = 2 ** 20;

/** A setting's default, as a person would type it. */
export function showDefault(setting: SettingDefinition): string {
  return setting.type === 'bytes' && setting.default % MIB === 0
    ? `${setting.default / MIB}Mi`
    : String(setting.default);
}
