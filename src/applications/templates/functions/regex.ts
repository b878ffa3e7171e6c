import { RE2JS } from 're2js';
import { escapePattern } from '../../../resource/paths/pattern.js';
import { type Budget, STEP } from '../budget.js';
import { fail } from '../values.js';
import { type Functions, fn, type TemplateFunction } from './define.js';

const LONGEST_PATTERN = 10_000;

interface Match {
  readonly start: number;
  readonly end: number;
  /** By number and by name. The whole match is `0`. */
  readonly groups: ReadonlyMap<string, string>;
}

function compile(pattern: string, budget: Budget): RE2JS | undefined {
  if (pattern.length > LONGEST_PATTERN) fail('the pattern is too long');
  try {
    return RE2JS.compile(pattern);
  } catch {
    return undefined;
  } finally {
    budget.spend(STEP * (20 + 4 * pattern.length));
  }
}

/** At most `most` matches, or all if it is negative. As in Go, no empty match directly follows another match. */
function matchesOf(pattern: string, text: string, most: number, budget: Budget): Match[] {
  const regex = compile(pattern, budget) ?? fail(`${JSON.stringify(pattern)} is not a regular expression`);
  const [matcher, size] = [regex.matcher(text), regex.programSize()];
  const names = Object.keys(regex.namedGroups());
  const matches: Match[] = [];
  while (matches.length !== most) {
    // Each search may read all the rest of the text.
    budget.spend(size * (STEP + 4 * (text.length - (matches.at(-1)?.end ?? 0))));
    if (!matcher.find()) break;
    const [start, end] = [matcher.start(), matcher.end()];
    if (start === end && start === matches.at(-1)?.end) continue;
    const keys = [...Array(regex.groupCount() + 1).keys(), ...names];
    matches.push({ start, end, groups: new Map(keys.map((key) => [String(key), matcher.group(key) ?? ''])) });
  }
  return matches;
}

function replacer(expands: boolean): TemplateFunction {
  return fn(['string', 'string', 'string'], (pattern, text, replacement, budget) => {
    let [result, from] = ['', 0];
    for (const { start, end, groups } of matchesOf(pattern, text, -1, budget)) {
      const size = replacement.length * (expands && replacement.includes('$') ? end - start + 1 : 1);
      budget.fit(size, result.length + size);
      const expand = (_: string, braced?: string, bare?: string): string =>
        (braced ?? bare) ? (groups.get(braced ?? bare ?? '') ?? '') : '$';
      result +=
        text.slice(from, start) + (expands ? replacement.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, expand) : replacement);
      from = end;
    }
    return result + text.slice(from);
  });
}

function split(pattern: string, text: string, most: number, budget: Budget): string[] {
  if (most === 0) return [];
  if (pattern && !text) return [''];
  const parts: string[] = [];
  let [from, lastStart] = [0, 0];
  for (const { start, end } of matchesOf(pattern, text, most, budget)) {
    if (parts.length === most - 1) break;
    if (end > 0) parts.push(text.slice(from, start));
    [from, lastStart] = [end, start];
  }
  return lastStart === text.length ? parts : [...parts, text.slice(from)];
}

function findAll(pattern: string, text: string, most: number, budget: Budget): string[] {
  return matchesOf(pattern, text, most, budget).map(({ start, end }) => text.slice(start, end));
}

export const REGEX: Functions = {
  regexMatch: fn(
    ['string', 'string'],
    (pattern, text, budget) => !!compile(pattern, budget) && findAll(pattern, text, 1, budget).length > 0,
  ),
  mustRegexMatch: fn(['string', 'string'], (pattern, text, budget) => findAll(pattern, text, 1, budget).length > 0),
  regexFind: fn(['string', 'string'], (pattern, text, budget) => findAll(pattern, text, 1, budget)[0] ?? ''),
  regexFindAll: fn(['string', 'string', 'int'], findAll),
  regexReplaceAll: replacer(true),
  regexReplaceAllLiteral: replacer(false),
  regexSplit: fn(['string', 'string', 'int'], split),
  regexQuoteMeta: fn(['string'], escapePattern),
};
