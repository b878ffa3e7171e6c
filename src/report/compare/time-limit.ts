import type { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { overLimit } from '../../settings/limits.js';
import type { Side } from './side.js';

/** The limit `timeout`, for all the builds of one app and their comparison together. */
export class TimeLimit {
  readonly #end: number;

  constructor(readonly seconds: number) {
    this.#end = Date.now() + seconds * 1000;
  }

  get secondsLeft(): number {
    return (this.#end - Date.now()) / 1000;
  }

  check(): void {
    if (this.secondsLeft <= 0) throw this.exceeded();
  }

  /** A build that ran out of time says nothing about its side, so it ends the comparison. */
  checked(side: Side): Side {
    if (side.error?.limit === 'timeout') throw this.exceeded(side.error.place);
    this.check();
    return side;
  }

  exceeded(place = NOWHERE): KustardError {
    return overLimit('the comparison takes too long', 'timeout', this.seconds, place);
  }
}
