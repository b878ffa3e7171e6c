import { fail, type Value } from './values.js';

/** More than etcd would store of an Application. */
const LONGEST_TEXT = 2 * 2 ** 20;
const DEEPEST = 200;
/** A step takes about as long as handling this many characters. */
export const STEP = 32;

/** Bounds the time and memory of templates from a repository. All templates of one ApplicationSet share one. */
export class Budget {
  #left: number;

  constructor(steps = 5_000_000) {
    this.#left = steps * STEP;
  }

  spend(characters: number): void {
    this.#left -= characters;
    if (!(this.#left >= 0)) fail('the templates take too much work');
  }

  /** Asked before a text of this length is made, or added to one that is then `whole` long. */
  fit(length: number, whole = length): void {
    if (whole > LONGEST_TEXT) fail('the template makes a value that is too large');
    this.spend(Math.max(length, 0));
  }

  /** Pays for a walk through a value, whose parts may be shared or hold themselves, and gives its size as text. */
  weigh(value: Value, depth = 0): number {
    if (depth > DEEPEST) fail('a value is nested too deeply');
    let size = typeof value === 'string' ? value.length : 1;
    this.spend(STEP + size);
    if (Array.isArray(value)) for (const item of value) size += this.weigh(item, depth + 1) + 1;
    else if (value instanceof Map)
      for (const [key, item] of value) size += this.weigh(key) + this.weigh(item, depth + 1) + depth;
    if (size > 8 * LONGEST_TEXT) fail('the template makes a value that is too large');
    return size;
  }

  /** Refuses blocks, parentheses and calls of templates that nest without end. */
  static checkDepth(depth: number): void {
    if (depth > DEEPEST) fail('the template nests too deeply');
  }
}
