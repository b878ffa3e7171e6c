import { posix } from 'node:path';
import { compareText } from '../../collections/compare-text.js';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE, type Place } from '../../diagnostics/place.js';
import { escapePattern, wholePattern } from '../../resource/paths/pattern.js';
import type { FileTree } from '../interfaces/files.js';

const MOST_MATCHES = 100_000;

export function isGlob(entry: string): boolean {
  return /[*?[]/.test(entry) && !entry.includes('\n');
}

function toPattern(part: string): string {
  return part.replace(/\[[!^]?[^\]]+\]|./gs, (token) => {
    if (token.length > 1) return token.replace(/^\[!/, '[^');
    return token === '*' ? '.*' : token === '?' ? '(?:.)' : escapePattern(token);
  });
}

/**
 * The paths that a pattern matches, relative to the folder and sorted as text. `*`, `?` and `[…]` stay within one
 * name, and match a leading dot only when the pattern has it. A closing `/` leaves out files.
 */
export function expandGlob(files: FileTree, folder: string, pattern: string, place: Place = NOWHERE): string[] {
  if (pattern.split('/').includes('**')) {
    throw new KustardError(
      `${pattern} has **, but a glob matches within one folder`,
      place,
      'Write */ for each level.',
    );
  }
  let paths = ['.'];
  for (const part of posix.normalize(pattern).split('/').filter(Boolean)) {
    const fits = isGlob(part) ? wholePattern(toPattern(part), place) : undefined;
    paths = paths.flatMap((path) => {
      const found = files.find(posix.join(folder, path));
      if (found.kind === 'outside') throw new KustardError(`${pattern} reaches outside the repository`, place);
      if (found.kind !== 'folder') return [];
      if (!fits) return files.find(posix.join(folder, path, part)).kind === 'missing' ? [] : [posix.join(path, part)];
      const names = files.list(found.path).filter((name) => fits(name) && (part[0] === '.' || name[0] !== '.'));
      return names.map((name) => posix.join(path, name));
    });
    if (paths.length > MOST_MATCHES) throw new KustardError(`${pattern} matches too many paths`, place);
  }
  if (pattern.endsWith('/')) paths = paths.filter((path) => files.find(posix.join(folder, path)).kind !== 'file');
  return posix.isAbsolute(pattern) ? [] : paths.sort(compareText);
}
