import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { escapePattern, searchPattern, type TextTest } from '../../resource/paths/pattern.js';

const TOKEN = /\\.|\[!?(?:\\.|[^\]\\])+\]|./gsu;
const CHOICE = new Map(Object.entries({ '{': '(?:', ',': '|', '}': ')' }));

/** A glob as Argo CD reads `directory.include`: `*` and `?` also match a slash, and `{a,b}` gives a choice. */
export function argoCdGlob(glob: string, place: Place): TextTest {
  const refuse = (bracket: string): never => {
    throw new KustardError(`the glob ${JSON.stringify(glob)} has a ${bracket} that is not closed`, place);
  };
  let depth = 0;
  const pattern = glob.replace(TOKEN, (token) => {
    if (token === '*' || token === '?') return token === '*' ? '.*' : '.';
    if (token[0] === '[') return token.length > 1 ? characterClass(token.slice(1, -1)) : refuse('[');
    const choice = (depth > 0 || token === '{') && CHOICE.get(token);
    if (!choice) return escapePattern(token.replace(/^\\/, ''));
    if (token !== ',') depth += token === '{' ? 1 : -1;
    return choice;
  });
  return depth > 0 ? refuse('{') : searchPattern(`(?s)^(?:${pattern})$`, place, glob);
}

/** One range, or else a list of characters. */
function characterClass(inside: string): string {
  const members = inside.replace(/^!(?=.)/s, '');
  const listed = escapePattern(members.replace(/\\(.)/gs, '$1'));
  return `[${members === inside ? '' : '^'}${/^.-.$/su.test(members) ? listed : listed.replaceAll('-', '\\-')}]`;
}
