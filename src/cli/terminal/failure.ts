import { KustardError } from '../../diagnostics/error.js';
import { showError } from '../../secrets/show-error.js';
import { Interrupted, tell } from './output.js';

export function showFailure(error: unknown): string {
  if (error instanceof KustardError) return showError(error).trimEnd();
  const reason = error instanceof Error ? error.message : String(error);
  return `kustard has a fault of its own: ${reason}\nPlease report it, with what --stack-trace shows.`;
}

/** Says what went wrong, in plain text. Returns the exit status, if the failure has its own. */
export function reportFailure(error: unknown, withStack: boolean): number | undefined {
  if (error instanceof Interrupted) return error.status;
  tell(`${showFailure(error)}\n`);
  if (withStack && error instanceof Error) tell(`${error.stack}\n`);
  return undefined;
}
