import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { LIMITS, type Limits, variableName } from './table.js';

const UNITS = { bytes: ' bytes', seconds: ' s', count: '' };

/** The refusal for input past a limit. `what` says what was too much, as in "the file is too large". */
export function overLimit(what: string, name: keyof Limits, limit: number, place?: Place): KustardError {
  return new KustardError(
    `${what}: the limit ${name} is ${limit}${UNITS[LIMITS[name].type]}`,
    place,
    `The operator can raise it with ${variableName(name)} or --${name}.`,
    name,
  );
}
