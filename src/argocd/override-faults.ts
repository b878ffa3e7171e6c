/** The forms of `.argocd-source*.yaml` that go wrong for a plugin. Argo CD has merged the files before it calls. */
import { KustardError, unlessRefused } from '../diagnostics/error.js';
import { didYouMean } from '../diagnostics/suggest.js';
import type { Warning } from '../diagnostics/warning.js';
import { field, findName } from '../engine/kustomization/field-names.js';
import type { MapNode } from '../yaml/tree.js';
import type { PluginCall } from './call.js';
import { readOverrideFiles } from './source/overrides.js';
import { type Parameter, SOURCE_TYPES, typedSource } from './source/source.js';

const LISTS = {
  parameters:
    "Argo CD drops every parameter that this list lacks. Put the app's settings in the kustomization instead.",
  env: 'Argo CD drops every variable that this list lacks, so it must hold them all.',
};
const PLUGIN_FIELDS = ['name', ...Object.keys(LISTS)];

/** Refuses a parameter that Argo CD has garbled, and gives warnings for the rest. */
export function checkOverrideFiles({ files, path, env }: PluginCall, received: readonly Parameter[]): Warning[] {
  const overrides = unlessRefused(() => readOverrideFiles(files, path, env.get('ARGOCD_APP_NAME') ?? '')) ?? [];
  const last = overrides.findLast((override) => field(field(override, 'plugin'), 'parameters'));
  const written = (last && unlessRefused(() => typedSource(last).plugin?.parameters)) ?? [];
  return [
    ...overrides.flatMap(formWarnings),
    ...written.flatMap((parameter, at) => leftovers(parameter, received[at])),
  ];
}

function formWarnings(override: MapNode): Warning[] {
  const plugin = field(override, 'plugin');
  const replacing = Object.entries(LISTS).flatMap(([name, hint]): Warning[] => {
    const place = field(plugin, name);
    return place
      ? [{ code: 'fault', message: `this list replaces the Application's whole plugin.${name}`, place, hint }]
      : [];
  });
  return [
    ...replacing,
    ...ignored(override, SOURCE_TYPES),
    ...(plugin?.kind === 'map' ? ignored(plugin, PLUGIN_FIELDS) : []),
  ];
}

function ignored(map: MapNode, known: readonly string[]): Warning[] {
  return map.keys
    .filter((key) => !findName(known, key))
    .map((key) => {
      const hint = didYouMean(key, known) ?? `It reads ${known.join(', ')} here.`;
      return { code: 'skipped', message: `Argo CD ignores ${key} in an override file`, place: map.placeOf(key), hint };
    });
}

/** Argo CD decodes each item over the parameter that stood at its position, whatever that one's name. */
function leftovers(written: Parameter, received: Parameter | undefined): Warning[] {
  const { name } = written;
  if (received?.name.text !== name.text) return [];
  const message = `Argo CD has mixed the parameter that stood at this position into ${name.text}`;
  const hint = "List the parameters in the Application's order, or move this one into the kustomization.";
  const forms = ({ string, array, map }: Parameter): number =>
    [string?.text, array.length, map.length].filter(Boolean).length;
  if (forms(received) > Math.max(forms(written), 1)) throw new KustardError(message, name, hint);
  const isMixed = forms(received) > forms(written) || received.map.length > written.map.length;
  return isMixed ? [{ code: 'fault', message, place: name, hint }] : [];
}
