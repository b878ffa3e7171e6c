import { didYouMean } from '../../diagnostics/suggest.js';
import { listed } from './checks.js';
import type { Field } from './field.js';
import { MOST_CANDIDATES } from './slips.js';

/** The names that a field can refer to, such as a pod's volumes. It is made once, however many fields do. */
export class KnownNames {
  readonly #all: ReadonlySet<string>;
  readonly #shown: readonly string[];

  /** `shown` are those that a hint may name. */
  constructor(all: Iterable<string>, shown: readonly string[]) {
    this.#all = new Set(all);
    this.#shown = [...new Set(shown)].filter(Boolean).slice(0, MOST_CANDIDATES);
  }

  static of(fields: readonly Field[]): KnownNames {
    const textOf = ({ text, number }: Field): string => text || String(number ?? '');
    return new KnownNames(fields.map(textOf), fields.filter(({ isSecret }) => !isSecret).map(textOf));
  }

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  has(name: string): boolean {
    return this.#all.has(name);
  }

  /** The name that a field nearly has, or else all the names. */
  hintFor(field: Field): string | undefined {
    const near = field.isSecret ? undefined : didYouMean(field.text, this.#shown);
    return near ?? (this.#shown.length > 0 ? `It has ${listed(this.#shown, 'and')}.` : undefined);
  }
}
