import { KustardError } from '../../diagnostics/error.js';
import { showPlace } from '../../diagnostics/place.js';
import type { Warning } from '../../diagnostics/warning.js';
import { showFailure } from '../terminal/failure.js';
import { tell } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';

export type Told = Warning | KustardError;

/** What `kustard build` would write to stderr, with what a shared base causes only once. */
export function tellOnce(all: readonly Told[]): void {
  for (const one of new Map(all.map((told) => [`${showPlace(told.place)} ${told.message}`, told])).values()) {
    if (one instanceof KustardError) tell(`${showFailure(one)}\n`);
    else tellWarnings([], [one]);
  }
}
