import { entriesOf, isMap, type Value } from '../tree.js';
import type { Dice } from './dice.js';

const isWord = (value) => typeof value === 'number' || (typeof value === 'string' && /^[\w./:]+$/.test(value));

/** The words anywhere in a value. */
function wordsIn(value): string[] {
  if (isMap(value)) return entriesOf(value).flatMap(([, inner]) => wordsIn(inner));
  return Array.isArray(value) ? value.flatMap(wordsIn) : isWord(value) ? [String(value)] : [];
}

/** A filter is a pattern in a target, and an exact text in a source. */
function asPattern(dice: Dice, word: string): string {
  if (dice.chance(80)) return word;
  return dice.pick([`^${word}$`, word.slice(0, 2), `${word[0]}.*`, `${word}|none`, '.*']);
}

/**
 * A filter that fits an item of a list: by its name, by another key, by a word within a key that holds a list or a
 * map, or without a key. It leaves out the key that is about to be written.
 */
export function listFilter(dice: Dice, item: Value, written: unknown): string | undefined {
  const entries = isMap(item) ? entriesOf(item).filter(([key]) => key !== written && !key.includes('.')) : [];
  const byName = dice.maybe(60, () => entries.find(([key]) => key === 'name'));
  const [key, value] = byName ?? dice.maybe(85, () => dice.pick(entries)) ?? ['', item];
  const word = dice.pick(wordsIn(value));
  return word && `[${key}=${asPattern(dice, word)}]`;
}
