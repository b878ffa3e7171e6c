import { Documents, Raw } from '../tree.js';
import type { Dice } from './dice.js';

const raw = (spellings: string) => spellings.split('|').map((text) => new Raw(text));

const WORDS = 'red green blue a.b.c x/y/z host:80 web db conf $(VAR0) at-$(VAR1)-$$(VAR0)'.split(' ');
const AWKWARD_STRINGS = [
  ...'yes|no|on|y|true|null|~||012|0x1F|1e3|1_000|1.10|80|-1|1:30|2024-01-02|a: b|a #b| a|é<&>|*a|{a}|='.split('|'),
  ...['two\nlines\n', 'no end\nof line', 'it\'s "so"', 'a\tb'],
  ...raw("'80'|'true'|'red'|\"blue\"|''|two words|1.2.3|500m|1:30"),
];
const BARE = raw(
  '1|80|0|-1|012|0x1F|0o17|1_000|+1|1.10|1.0|1e3|.5|true|False|yes|off|n|2024-01-02|2024-01-02T03:04:05Z',
);
const NULLS = raw('null|~|');

export const NAMES = 'web db conf app';
export const NAMESPACES = 'one two default';
export const KEYS = 'app tier team example.com/role';

/** Surely a string. */
export const text = (dice: Dice) => dice.pick(dice.chance(70) ? WORDS : AWKWARD_STRINGS);
export const nothing = (dice: Dice) => dice.pick(NULLS);
export const scalar = (dice: Dice) =>
  dice.chance(65) ? text(dice) : dice.chance(88) ? dice.pick(BARE) : nothing(dice);
export const labelValue = (dice: Dice) => (dice.chance(80) ? dice.word('red green web 1 true') : text(dice));

export function pairs(dice: Dice, value: (dice: Dice) => unknown = labelValue, keys = KEYS) {
  return Object.fromEntries(dice.several(2, () => [dice.word(keys), value(dice)]));
}

/** Any value, as a custom resource may hold it. */
export function freeForm(dice: Dice, depth = 2) {
  if (depth === 0 || dice.chance(30)) return scalar(dice);
  if (dice.chance(6)) return dice.pick([{}, []]);
  if (dice.chance(70)) return pairs(dice, () => freeForm(dice, depth - 1), 'a b c d.e');
  if (dice.chance(50)) return dice.several(3, () => scalar(dice));
  return dice.some(3, ['a', 'ab', 'b']).map((name) => ({ name, value: freeForm(dice, depth - 1) }));
}

export function embedded(dice: Dice) {
  const value = { host: text(dice), port: 80, deep: { a: scalar(dice), list: [text(dice), { name: 'a', b: 'red' }] } };
  return new Documents([value], dice.pick(['yaml', 'json', 'indented json']));
}

export const IMAGES = 'nginx busybox reg.example:5000/team/app nginx-extra';
export const image = (dice: Dice) => dice.word(IMAGES) + dice.pick(['', ':1.2', ':v1', '@sha256:abc', ':1@sha256:abc']);
