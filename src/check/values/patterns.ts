import { LRUCache } from 'lru-cache';
import { remembered } from '../../collections/groups.js';
import { unlessRefused } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { searchPattern, type TextTest } from '../../resource/paths/pattern.js';

const compiled = new LRUCache<string, TextTest | false>({ max: 1000 });

/** A test for a Go regular expression, or false if the text is none. */
export function patternOf(pattern: string): TextTest | false {
  return remembered<string, TextTest | false>(
    compiled,
    pattern,
    () => unlessRefused(() => searchPattern(pattern, NOWHERE)) ?? false,
  );
}
