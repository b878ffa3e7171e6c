import { distance } from 'fastest-levenshtein';

const LONGEST_WORD = 300;

/** A hint that names the candidate nearest to a misspelt word, if one is near. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let nearest: string | undefined;
  let bound = Math.min(Math.max(2, Math.floor(word.length / 3)), 5, word.length - 1) + 1;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) >= bound) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < bound) [nearest, bound] = [candidate, edits];
  }
  return nearest === undefined ? undefined : `Did you mean ${nearest}?`;
}
