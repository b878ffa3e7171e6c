import { unlessRefused } from '../diagnostics/error.js';
import { imageOverride } from '../edit/rules/images.js';
import { looksRemote } from '../engine/interfaces/host.js';
import { field } from '../engine/kustomization/field-names.js';
import { readKustomizationFile } from '../engine/kustomization/locate.js';
import { annotatedSettings, effectiveSettings } from '../engine/kustomization/settings.js';
import { APP_SETTINGS, type AppSettings, type SettingDefinition } from '../settings/table.js';
import { itemsOf, type MapNode, type Node, stringNode, textOf } from '../yaml/tree.js';
import type { PluginCall } from './call.js';
import { KUSTOMIZE_OPTIONS, type OptionDefinition, type OptionName } from './source/options.js';

/** A parameter as Argo CD's UI shows it. Its value is what holds while the Application does not set it. */
export interface ParameterAnnouncement {
  readonly name: string;
  readonly title: string;
  readonly tooltip: string;
  readonly itemType: 'string' | 'boolean';
  readonly collectionType: 'string' | 'array' | 'map';
  readonly string?: string;
  readonly array?: readonly string[];
  readonly map?: Readonly<Record<string, string>>;
}

/** It never fails on the app's input: the page that it feeds is where a person mends a bad parameter. */
export function announce(call: PluginCall): ParameterAnnouncement[] {
  const kustomization = unlessRefused(() => readKustomizationFile(call.files, call.path));
  const annotations = pairsOf(field(field(kustomization, 'metadata'), 'annotations'));
  const annotated = unlessRefused(() => annotatedSettings(annotations.map(([key, text]) => [key, stringNode(text)])));
  const values = effectiveSettings(call, annotated ?? {});
  return [
    ...Object.entries(APP_SETTINGS).map(([name, setting]) =>
      announceSetting(name, setting, String(values[name as keyof AppSettings])),
    ),
    ...Object.entries(KUSTOMIZE_OPTIONS).map(([name, option]) =>
      announceOption(name as OptionName, option, kustomization),
    ),
  ];
}

function announceSetting(name: string, setting: SettingDefinition, string: string): ParameterAnnouncement {
  const tooltip = setting.type === 'choice' ? `${setting.help} One of ${setting.choices.join(', ')}.` : setting.help;
  const itemType = setting.type === 'switch' ? 'boolean' : 'string';
  return { name, title: setting.title, tooltip, itemType, collectionType: 'string', string };
}

function announceOption(name: OptionName, option: OptionDefinition, file: MapNode | undefined): ParameterAnnouncement {
  const common = { name, title: option.title, tooltip: option.help, itemType: 'string' } as const;
  const current = field(file, name);
  switch (option.type) {
    case 'switch':
      return { ...common, itemType: 'boolean', collectionType: 'string', string: 'false' };
    case 'text':
      return { ...common, collectionType: 'string', string: textOf(current) };
    case 'array':
      return { ...common, collectionType: 'array', array: currentItems(name, current).filter(comesBackAsItIs) };
    case 'map': {
      const pairs = currentPairs(name, current).filter((pair) => pair.every(comesBackAsItIs));
      return { ...common, collectionType: 'map', map: Object.fromEntries(pairs) };
    }
  }
}

/**
 * The UI sends an announced value back when a person adds to it, so sending it back must change nothing. A parameter
 * loses its enclosing quotes, and has its variables expanded without those of `substitute`.
 */
function comesBackAsItIs(text: string): boolean {
  return !/\$|^".*"$/s.test(text);
}

function currentItems(name: OptionName, current: Node | undefined): string[] {
  if (name === 'images') return itemsOf(current).flatMap((entry) => imageOverride(entry) ?? []);
  // Patches would apply twice, and a remote component's URL may hold a password.
  const entries = name === 'components' ? itemsOf(current).map(textOf) : [];
  return entries.filter((entry) => !looksRemote(entry) && !/[:@]/.test(entry));
}

function currentPairs(name: OptionName, current: Node | undefined): [string, string][] {
  if (name === 'replicas') {
    return itemsOf(current).map((entry) => [textOf(field(entry, 'name')), textOf(field(entry, 'count')) || '0']);
  }
  return pairsOf(current);
}

function pairsOf(node: Node | undefined): [string, string][] {
  return node?.kind === 'map' ? node.entries().map(([key, value]) => [key, textOf(value)]) : [];
}
