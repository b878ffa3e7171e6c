import { NOWHERE, type Place, showPlace } from './place.js';

/** A refusal of the user's input. Its message never holds a value of a Secret or an env file. */
export class KustardError extends Error {
  override readonly name = 'KustardError';
  /** The entries that led to the failing kustomization, innermost first. */
  readonly chain: Place[] = [];

  constructor(
    readonly reason: string,
    readonly place: Place = NOWHERE,
    readonly hint?: string | undefined,
    /** The name of the limit that the input is past, if that is the cause. */
    readonly limit?: string | undefined,
  ) {
    super(place.source ? `${showPlace(place)}: ${reason}` : reason);
  }

  /** The same refusal, as a caller that knows more tells it. */
  retold({ reason = this.reason, place = this.place, hint = this.hint }: Partial<KustardError>): KustardError {
    return new KustardError(reason, place, hint, this.limit);
  }
}

/** What `read` gives, or nothing if it refuses the input. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof KustardError) return undefined;
    throw error;
  }
}
