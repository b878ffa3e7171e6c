import { parseAppSetting, parseSetting } from '../../settings/parse.js';
import { APP_SETTINGS, type AppSettings, defaultsOf } from '../../settings/table.js';
import type { Scalar } from '../../yaml/tree.js';
import type { BuildRequest } from '../interfaces/request.js';

const PREFIX = 'kustard/';
/** The rules of `kustard check` that are silent for a kustomization's objects. */
export const IGNORE_RULES = `${PREFIX}ignore-rules`;
/** The entries of this kustomization that may match nothing. */
export const OPTIONAL = `${PREFIX}optional`;
const SPELLING = { noun: 'annotation', prefix: PREFIX, others: ['enabled', 'ignore-rules', 'optional'] };
const DEFAULTS = defaultsOf(APP_SETTINGS);
const COMPAT_DEFAULTS: AppSettings = { ...DEFAULTS, 'name-tracking': 'off', 'env-files': 'literal' };

/** The settings among a kustomization's annotations. */
export function annotatedSettings(annotations: readonly (readonly [string, Scalar])[]): Partial<AppSettings> {
  const settings: Partial<AppSettings> = {};
  for (const [key, value] of annotations) {
    if (key === `${PREFIX}enabled`) parseSetting(APP_SETTINGS.strict, value.text, `the annotation ${key}`, value);
    else if (key.startsWith(PREFIX) && key !== IGNORE_RULES && key !== OPTIONAL)
      Object.assign(settings, parseAppSetting(key.slice(PREFIX.length), value.text, SPELLING, value));
  }
  return settings;
}

/** What holds in a kustomization, given its own annotations and those of the ones that include it. */
export function effectiveSettings(request: BuildRequest, annotated: Partial<AppSettings>): AppSettings {
  const given = [request.defaults, annotated, request.settings].flatMap((level) => Object.entries(level ?? {}));
  const chosen: Partial<AppSettings> = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  return { ...(chosen.compat ? COMPAT_DEFAULTS : DEFAULTS), ...chosen };
}
