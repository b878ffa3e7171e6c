/** The Parameters tab is the one place in Argo CD where an app team sees what a plugin has to say about a success. */
import { harmless } from '../diagnostics/harmless.js';
import { showPlace } from '../diagnostics/place.js';
import type { Warning } from '../diagnostics/warning.js';
import { announce, type ParameterAnnouncement } from './announce.js';
import type { PluginCall } from './call.js';
import { generate } from './generate.js';
import { WARNINGS_PARAMETER } from './parameters.js';
import { withStandIns } from './variables.js';

/** How long the page waits for the build that finds the warnings. */
const BUILD_SECONDS = 5;
const MOST_SHOWN = 20;
const LONGEST_LINE = 500;

/**
 * The parameters, after the app's warnings if it has any. No fault of the build fails the page or keeps it waiting.
 * What the build has started goes on until the call's host is closed.
 */
export async function parametersTab(call: PluginCall): Promise<ParameterAnnouncement[]> {
  const parameters = announce(call);
  const lines = await warningLines(call);
  if (lines.length === 0) return parameters;
  const tooltip = 'What kustard warns of in this revision. Editing the list changes nothing.';
  return [
    { name: WARNINGS_PARAMETER, title: 'Warnings', tooltip, itemType: 'string', collectionType: 'array', array: lines },
    ...parameters,
  ];
}

async function warningLines(call: PluginCall): Promise<string[]> {
  const stop = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const tooLate = new Promise<string[]>((resolve) => {
    timer = setTimeout(resolve, BUILD_SECONDS * 1000, [
      `Not known: the build takes more than ${BUILD_SECONDS} seconds.`,
    ]);
  });
  const built = generate({
    ...call,
    env: withStandIns(call.env),
    encryptedFiles: 'placeholders',
    settings: { ...call.settings, validate: false },
    operator: { ...call.operator, timeout: Math.min(call.operator.timeout, BUILD_SECONDS) },
    signal: AbortSignal.any([stop.signal, ...(call.signal ? [call.signal] : [])]),
  }).then(
    ({ warnings }) => linesOf(warnings),
    // The cause may be no more than the credentials that this call lacks. A true error is among the app's conditions.
    () => ['Not known: the app has an error, or needs credentials, which this page does not get.'],
  );
  try {
    return await Promise.race([built, tooLate]);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

function linesOf(warnings: readonly Warning[]): string[] {
  const isMinor = ({ code }: Warning): number => Number(code === 'deprecated');
  const shown = warnings.toSorted((a, b) => isMinor(a) - isMinor(b)).slice(0, MOST_SHOWN);
  const lines = shown.map(({ place, message, hint }) => {
    const where = showPlace(place);
    return harmless(`${where && `${where}: `}${message}${hint ? `. ${hint}` : ''}`).slice(0, LONGEST_LINE);
  });
  const rest = warnings.length - shown.length;
  return rest > 0 ? [...lines, `And ${rest} more. kustard build prints them all.`] : lines;
}
