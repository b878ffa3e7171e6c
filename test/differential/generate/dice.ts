import type { Value } from '../tree.js';
/** Seeded choices. One seed always gives one tree. */
export class Dice {
  #state: number;
  #serial = 0;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** From 0 to `count - 1`. */
  below(count: number): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % count;
  }

  chance(percent: number): boolean {
    return this.below(1000) < percent * 10;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length || 1)];
  }

  /** One of some words, which are separated by spaces. */
  word(words: string): string {
    return this.pick(words.split(' '));
  }

  /** Runs one of the makers. */
  either(...makers: (() => Value)[]): Value {
    return this.pick(makers)();
  }

  maybe<T>(percent: number, make: T | (() => T)): T | undefined {
    if (!this.chance(percent)) return undefined;
    return typeof make === 'function' ? (make as () => T)() : make;
  }

  /** From one to `most` results, without those that are undefined. */
  several<T>(most: number, make: () => T | undefined): T[] {
    return Array.from({ length: 1 + this.below(most) }, make).filter((made) => made !== undefined);
  }

  /** From one to `most` different choices, in any order. */
  some<T>(most: number, choices: readonly T[]): T[] {
    return [...new Set(this.several(most, () => this.pick(choices)))];
  }

  /** A word that this tree has nowhere else. */
  unique(stem: string): string {
    return stem + this.#serial++;
  }
}
