import { distance } from 'fastest-levenshtein';

const LONGEST_NAME = 320;
const SHORTEST_NAME = 3;
/** From this length on, two edits still leave a name recognisable. */
const LONG_NAME = 12;

const withoutDigits = (text: string): string => text.replace(/\d+/g, '');
const sorted = (text: string): string => [...text].sort().join('');

/**
 * Whether one name is another with a slip of the hand: other case, a letter off, or two letters swapped. Names that
 * differ in a number, or in a short part such as the last of `shard-a` and `shard-b`, are siblings.
 */
export function isSlipOf(written: string, meant: string, isLenient = false): boolean {
  const longest = Math.max(written.length, meant.length);
  if (written === meant || longest > LONGEST_NAME || Math.abs(written.length - meant.length) > 2) return false;
  const [a, b] = [written.toLowerCase(), meant.toLowerCase()];
  const edits = distance(a, b);
  if (edits === 0) return true;
  if (edits > 2 || longest < SHORTEST_NAME || withoutDigits(a) === withoutDigits(b)) return false;
  const [left = '', right = ''] = [a, b].map((name) => name.replace(/(?<=^|[-.])[a-z\d]{1,2}(?=$|[-.])/g, '*'));
  if (left === right) return false;
  return edits === 1 || sorted(a) === sorted(b) || (isLenient && longest >= LONG_NAME);
}
