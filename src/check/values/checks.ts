/** The small checks from which the rules are put together. */
import { didYouMean } from '../../diagnostics/suggest.js';
import type { RuleName } from '../findings/rules.js';
import type { Field } from './field.js';

export type Check = (field: Field) => void;

const MOST_CHOICES = 12;

export function listed(words: readonly string[], conjunction = 'or'): string {
  if (words.length > MOST_CHOICES) return `${words.slice(0, MOST_CHOICES).join(', ')} and so on`;
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}` : (words[0] ?? '');
}

export function all(...checks: Check[]): Check {
  return (field) => {
    for (const check of checks) check(field);
  };
}

/** Checks the fields of a map that are set, and then the map as a whole. */
export function fields(checks: Readonly<Record<string, Check>>, ...whole: Check[]): Check {
  const table = new Map(Object.entries(checks));
  return all(
    (map) => {
      if (map.node?.kind !== 'map') return;
      for (const key of map.node.keys) {
        const check = table.get(key);
        const field = check && map.get(key);
        if (field?.isSet) check?.(field);
      }
    },
    ...whole,
  );
}

/** For each item of a list, or each value of a map. */
export function each(check: Check): Check {
  return (field) => {
    for (const child of field.node?.kind === 'map' ? field.entries : field.items) check(child);
  };
}

export function when(test: (field: Field) => unknown, check: Check, otherwise?: Check): Check {
  return (field) => (test(field) ? check(field) : otherwise?.(field));
}

export function demand(field: Field, condition = ''): void {
  if (!field.isSet)
    field.report('required', `${field.exists ? 'must not be empty' : 'is required'}${condition && ` ${condition}`}`);
}

export function forbid(field: Field, condition: string): void {
  if (field.isSet) field.report('conflict', `cannot be set ${condition}`);
}

export function required(...keys: string[]): Check {
  return (map) => {
    for (const key of keys) demand(map.get(key));
  };
}

/** For a field in which Kubernetes tells empty text from none. */
export function notEmpty(...keys: string[]): Check {
  return (map) => {
    for (const key of keys) if (map.get(key).exists) demand(map.get(key));
  };
}

export function atMostOne(...keys: string[]): Check {
  return (map) => {
    const [first, ...others] = map.entries.filter((field) => field.isSet && keys.includes(field.key));
    for (const other of others) forbid(other, `together with ${first?.key}`);
  };
}

export function atLeastOne(...keys: string[]): Check {
  return (map) => {
    if (!keys.some((key) => map.get(key).isSet)) map.report('required', `needs ${listed(keys)}`);
  };
}

export function exactlyOne(...keys: string[]): Check {
  return all(atLeastOne(...keys), atMostOne(...keys));
}

/** A null in a list is empty text to a server. */
const readsAsText = (field: Field): boolean => field.isText || (typeof field.key === 'number' && !field.exists);

export function oneOf(...choices: string[]): Check {
  return (field) => {
    if (!readsAsText(field) || choices.includes(field.text)) return;
    const named = choices.filter(Boolean);
    field.mustBe('enum', listed(named), didYouMean(field.text, named));
  };
}

export function range(least: number, most = Infinity, rule: RuleName = 'range'): Check {
  return (field) => {
    const { number } = field;
    if (number === undefined || (number >= least && number <= most)) return;
    field.mustBe(rule, most === Infinity ? `at least ${least}` : `from ${least} to ${most}`);
  };
}

export const notNegative = range(0);
export const positive = range(1);

/** A form that text must have. */
export interface TextForm {
  readonly test: (text: string) => boolean;
  readonly expected: string;
}

export function formed(rule: RuleName, { test, expected }: TextForm): Check {
  return (field) => {
    if (readsAsText(field) && !test(field.text)) field.mustBe(rule, expected);
  };
}

/** Reports each field whose identity an earlier one has. An empty identity never repeats. */
export function refuseRepeats(values: readonly Field[], identity = (field: Field): string => field.text): void {
  if (values.length < 2) return;
  const seen = new Set<string>();
  for (const field of values) {
    const key = identity(field);
    if (key && seen.has(key))
      field.report('duplicate', `repeats ${field.node?.kind === 'scalar' ? field.shown : 'an earlier item'}`);
    seen.add(key);
  }
}

export function uniqueBy(key: string): Check {
  return (list) => refuseRepeats(list.items.map((item) => item.get(key)));
}
