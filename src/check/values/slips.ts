import { distance } from 'fastest-levenshtein';

/** Bounds each search for a near name, which keeps the whole linear. */
export const MOST_CANDIDATES = 100;

const LONGEST_NAME = 320;
const SHORTEST_NAME = 3;
/** From this length on, two edits still leave a name recognisable. */
const LONG_NAME = 8;

const sorted = (text: string): string => [...text].sort().join('');
const NUMBERS = /\d+/g;
const SHORT_PARTS = /(?<=^|[-.])[a-z\d]{1,2}(?=$|[-.])/g;

/**
 * Whether one name is another with a slip of the hand: other case, a letter off, or two letters swapped. Names that
 * differ in a number are siblings. So are `shard-a` and `shard-b`, unless there is other ground for suspicion.
 */
export function isSlipOf(written: string, meant: string, isSuspect = false): boolean {
  const longest = Math.max(written.length, meant.length);
  if (written === meant || longest > LONGEST_NAME || Math.abs(written.length - meant.length) > 2) return false;
  const [a, b] = [written.toLowerCase(), meant.toLowerCase()];
  const edits = distance(a, b);
  if (edits === 0) return true;
  const differOnlyIn = (parts: RegExp): boolean => a.replace(parts, '*') === b.replace(parts, '*');
  if (edits > 2 || longest < SHORTEST_NAME || differOnlyIn(NUMBERS)) return false;
  if (!isSuspect && differOnlyIn(SHORT_PARTS)) return false;
  return edits === 1 || sorted(a) === sorted(b) || (isSuspect && longest >= LONG_NAME);
}

/** A name in lower case, whole and without each of its letters. Two names that are one slip apart share one of these. */
export function slipKeys(name: string): Set<string> {
  const lower = name.length > LONGEST_NAME ? '' : name.toLowerCase();
  return new Set([lower, ...Array.from(lower, (_, at) => lower.slice(0, at) + lower.slice(at + 1))]);
}
