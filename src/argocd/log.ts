import { createRequire } from 'node:module';
import type { DestinationStream, Logger, pino } from 'pino';
import { showPlace } from '../diagnostics/place.js';
import type { Warning } from '../diagnostics/warning.js';
import type { Environment } from './variables.js';

const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'] as const;
type Level = (typeof LEVELS)[number];

/** Levels that Argo CD's logger spells in another way. */
const SYNONYMS: ReadonlyMap<string, Level> = new Map([
  ['warning', 'warn'],
  ['panic', 'fatal'],
]);

export type LogFields = Readonly<Record<string, unknown>>;
export type Log = Readonly<Record<'debug' | 'info' | 'warn' | 'error', (fields: LogFields, message: string) => void>>;

/**
 * The sidecar's log, in the level and format that Argo CD's variables ask for. It goes to stderr unless a
 * destination is given. pino takes longer to load than a small app to build, so the first line loads it.
 */
export function createLog(env: Environment, destination?: DestinationStream): Log {
  const choice = (own: string, shared: string): string => (env.get(own) || env.get(shared) || '').toLowerCase();
  const asked = choice('ARGOCD_CMP_SERVER_LOGLEVEL', 'ARGOCD_LOG_LEVEL');
  const threshold = SYNONYMS.get(asked) ?? LEVELS.find((level) => level === asked) ?? 'info';
  const asText = choice('ARGOCD_CMP_SERVER_LOGFORMAT', 'ARGOCD_LOG_FORMAT') === 'text';
  let logger: Logger | undefined;
  const at =
    (level: Level) =>
    (fields: LogFields, message: string): void => {
      if (LEVELS.indexOf(level) < LEVELS.indexOf(threshold)) return;
      logger ??= startLogger(threshold, asText, destination);
      logger[level](fields, '%s', message);
    };
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

function startLogger(level: Level, asText: boolean, destination: DestinationStream | undefined): Logger {
  const create: typeof pino = createRequire(import.meta.url)('pino');
  const lines = destination ?? create.destination({ fd: 2, sync: true });
  return create(
    {
      level,
      base: null,
      timestamp: create.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label === 'warn' ? 'warning' : label }) },
    },
    asText ? { write: (line) => lines.write(asKeyValues(line)) } : lines,
  );
}

/** Argo CD's text format: `time="…" level=info msg="…" key=value`. */
function asKeyValues(jsonLine: string): string {
  const { time, level, msg, ...fields } = JSON.parse(jsonLine);
  const pairs = Object.entries({ time, level, msg, ...fields }).map(([key, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return `${key}=${/^[\w./@+-]+$/.test(text) ? text : JSON.stringify(text)}`;
  });
  return `${pairs.join(' ')}\n`;
}

/** What tells one Application's lines from another's. */
export function appFields(env: Environment): LogFields {
  return { app: env.get('ARGOCD_APP_NAME'), revision: env.get('ARGOCD_APP_REVISION') };
}

export function warningFields({ code, place, hint }: Warning): LogFields {
  return { code, place: showPlace(place) || undefined, hint };
}
