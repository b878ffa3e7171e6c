import { KustardError } from '../../diagnostics/error.js';
import { showPlace } from '../../diagnostics/place.js';
import type { Warning } from '../../diagnostics/warning.js';
import type { BuiltObject } from '../../engine/interfaces/request.js';
import { showError } from '../../secrets/show-error.js';
import { type AppDiff, noDifferences, type Remark } from '../model.js';

/** One side of a comparison. A side that fails has no objects. */
export interface Side {
  readonly objects: readonly BuiltObject[];
  readonly warnings: readonly Warning[];
  readonly error?: KustardError | undefined;
}

export const NOTHING: Side = { objects: [], warnings: [] };

export function failed(error: unknown): Side {
  if (!(error instanceof KustardError)) throw error;
  return { ...NOTHING, error };
}

export function errorText({ error }: Side): string | undefined {
  return error && showError(error).trimEnd();
}

/** Why something cannot be done offline, and what would help. */
export function skipText({ message, hint }: KustardError): string {
  return hint ? `${message}\n${hint}` : message;
}

/** A message that names a line is the same when that line moves. */
export function withoutLines(message: string): string {
  return message.replace(/(\.\w+):\d+/g, '$1');
}

export function uncompared(name: string, error: unknown): AppDiff {
  return { ...noDifferences(name), error: errorText(failed(error)), uncompared: true };
}

export function remarkOf({ place, message, hint }: Warning): Remark {
  return { place: showPlace(place), message, hint };
}

export function placeholderNotes(...sides: Side[]): string[] {
  const warning = sides.flatMap(({ warnings }) => warnings).find(({ code }) => code === 'placeholder');
  return warning ? [warning.message] : [];
}
