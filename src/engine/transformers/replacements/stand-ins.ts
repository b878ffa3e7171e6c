import { NOWHERE } from '../../../diagnostics/place.js';
import { joinTexts } from '../../../resource/text.js';
import { type NameLink, type Scalar, scalarNode, stringNode } from '../../../yaml/tree.js';

/**
 * Printing embedded text anew moves everything in it. For that one trip, each tracked name is swapped for a word
 * that occurs nowhere else, and is found again by it.
 */
export class StandIns {
  readonly #names: { readonly text: string; readonly object: NameLink['object'] }[] = [];
  readonly #word: string;

  constructor(texts: readonly string[]) {
    let attempt = 0;
    while (texts.some((text) => text.includes(`link${attempt}x`))) attempt = Math.floor(Math.random() * 2 ** 40);
    this.#word = `link${attempt}x`;
  }

  /** Whether a text that came later is free of the word too. */
  suits(text: string): boolean {
    return !text.includes(this.#word);
  }

  hide({ text, links = [] }: Scalar): string {
    return links.reduceRight((hidden, { start, end, object }) => {
      const number = this.#names.push({ text: text.slice(start, end), object }) - 1;
      return `${hidden.slice(0, start)}${this.#word}${number}x${hidden.slice(end)}`;
    }, text);
  }

  reveal(text: string): Scalar {
    if (this.#names.length === 0) return stringNode(text);
    const pieces = text.split(new RegExp(`${this.#word}(\\d+)x`)).map((piece, index) => {
      const name = index % 2 === 1 ? this.#names[Number(piece)] : undefined;
      if (!name) return piece;
      return scalarNode({ text: name.text, links: [{ start: 0, end: name.text.length, object: name.object }] });
    });
    return joinTexts(pieces, NOWHERE);
  }
}
