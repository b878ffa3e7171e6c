import type { Place } from '../diagnostics/place.js';
import { escapePattern, type TextTest, wholePattern } from '../resource/paths/pattern.js';

const TOKEN = /\[[!^]?(?:\\.|[^\]\\])+\]|\\.|(?<=^|\/)\*\*\/|\*+|./gs;

function matcher(glob: string, place: Place, wildcard: (token: string) => string): TextTest {
  if (!/[*?[\\]/.test(glob)) return (text) => text === glob;
  const pattern = glob.replace(TOKEN, (token) => {
    if (token === '?' || token.startsWith('*')) return wildcard(token);
    if (token.length > 1 && token.startsWith('[')) return token.replace(/^\[!/, '[^');
    return escapePattern(token.replace(/^\\(?=.)/s, ''));
  });
  return wholePattern(`(?s:${pattern})`, place);
}

function withinName(token: string): string {
  return token === '?' ? '[^/]' : token.replace(/\*+/, '[^/]*');
}

/** As Go's path.Match: no wildcard matches a slash. */
export function pathGlob(glob: string, place: Place): TextTest {
  return matcher(glob, place, withinName);
}

/** As git's pathspecs: every wildcard matches slashes too. */
export function greedyGlob(glob: string, place: Place): TextTest {
  return matcher(glob, place, (token) => (token === '?' ? '.' : token.replace(/\*+/, '.*')));
}

/** `**` stands for any number of folders, and other wildcards stay within a name. */
export function deepGlob(glob: string, place: Place): TextTest {
  return matcher(glob, place, (token) => (token === '**/' ? '(?:.*/)?' : token === '**' ? '.*' : withinName(token)));
}
