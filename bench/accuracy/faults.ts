/** Single faults of the kinds that people make. They know nothing of check's rules, or of any kind's schema. */

type Holder = Record<string | number, unknown>;
type Spot = { holder: Holder; key: string | number; path: string; parent?: Spot };
type Random = (below: number) => number;

export interface Faulty {
  readonly fault: string;
  readonly path: string;
  readonly json: string;
}

export function seeded(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

function spotsIn(holder: Holder, parent?: Spot): Spot[] {
  return Object.entries(holder).flatMap(([name, value]) => {
    const spot = {
      holder,
      key: Array.isArray(holder) ? Number(name) : name,
      path: `${parent?.path ?? ''}/${name}`,
      parent,
    };
    return [spot, ...(typeof value === 'object' && value ? spotsIn(value as Holder, spot) : [])];
  });
}

const valueAt = ({ holder, key }: Spot) => holder[key];
const isField = ({ key }: Spot) => typeof key === 'string';
const holds = (type: string) => (spot: Spot) => typeof valueAt(spot) === type;
const isMap = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);

function misspelt(word: string, random: Random): string {
  const at = random(word.length);
  const [head, tail] = [word.slice(0, at), word.slice(at + 1)];
  return [head + tail, head + word[at] + word[at] + tail, head + tail.slice(0, 1) + word[at] + tail.slice(1)][
    random(3)
  ];
}

function replace(change: (value: never, random: Random) => unknown) {
  return (spot: Spot, random: Random) => {
    spot.holder[spot.key] = change(valueAt(spot) as never, random);
  };
}

const anyOf = (...changes: ((value: never) => unknown)[]) =>
  replace((value, random) => changes[random(changes.length)](value));

function move(spot: Spot, holder: unknown, key = spot.key): void {
  const value = valueAt(spot);
  delete spot.holder[spot.key];
  (holder as Holder)[key] = value;
}

const FAULTS: Record<string, [fits: (spot: Spot) => unknown, make: (spot: Spot, random: Random) => void]> = {
  'misspelt field': [isField, (spot, random) => move(spot, spot.holder, misspelt(spot.key as string, random))],
  'field one level up': [
    ({ key, parent }) => typeof key === 'string' && parent && (isField(parent) || isField(parent.parent as Spot)),
    (spot) => move(spot, (isField(spot.parent as Spot) ? spot.parent : spot.parent?.parent)?.holder),
  ],
  'missing field': [isField, (spot) => delete spot.holder[spot.key]],
  'empty value': [
    () => true,
    anyOf(
      () => null,
      (value) => (Array.isArray(value) ? [] : isMap(value) ? {} : ''),
    ),
  ],
  'wrong type': [
    () => true,
    replace((value: unknown, random) => {
      if (typeof value === 'string') return [8080, false, [value], 1.5][random(4)];
      if (typeof value !== 'object' || !value) return [String(value), 'two'][random(2)];
      return Array.isArray(value) ? (value[0] ?? 'none') : [value];
    }),
  ],
  'misspelt value': [holds('string'), replace(misspelt)],
  'wrong case': [
    holds('string'),
    replace((text: string) =>
      /[A-Z]/.test(text) ? text.toLowerCase() : text.replace(/[a-z]/, (first) => first.toUpperCase()),
    ),
  ],
  'stray characters': [
    holds('string'),
    anyOf(
      (text) => `${text}_x`,
      (text) => `${text} x`,
      (text) => `-${text}`,
      (text) => `${text}.`,
      (text) => `/${text}`,
      (text) => `${text}B`,
      (text) => `\${${text}}`,
    ),
  ],
  'long value': [holds('string'), replace((text: string, random) => text + 'a'.repeat([16, 64, 254][random(3)]))],
  'stray characters in a key': [
    isField,
    (spot, random) => move(spot, spot.holder, `${spot.key}${[' x', '/a/b', ':', '-'][random(4)]}`),
  ],
  'number out of range': [
    (spot) => holds('number')(spot) || (holds('string')(spot) && /^\d+[a-zA-Z%]*$/.test(String(valueAt(spot)))),
    replace((value: number | string, random) =>
      typeof value === 'number'
        ? [-1, 0, 70000, 2 ** 31][random(4)]
        : [`-${value}`, value.replace(/^\d+/, '$&000')][random(2)],
    ),
  ],
  'flipped switch': [holds('boolean'), replace((value) => !value)],
  'repeated item': [(spot) => !isField(spot), (spot) => (spot.holder as unknown as unknown[]).push(valueAt(spot))],
  'missing item': [
    (spot) => !isField(spot),
    (spot) => (spot.holder as unknown as unknown[]).splice(spot.key as number, 1),
  ],
};

/** One fault at one spot of an object, both drawn evenly. Nothing if the object has no spot for the fault. */
export function withFault(json: string, random: Random): Faulty | undefined {
  const object = JSON.parse(json);
  const [fault, [fits, make]] = Object.entries(FAULTS)[random(Object.keys(FAULTS).length)];
  const spots = spotsIn(object).filter(fits);
  const spot = spots[random(spots.length)];
  if (!spot) return undefined;
  make(spot, random);
  const faulty = JSON.stringify(object);
  return faulty === JSON.stringify(JSON.parse(json)) ? undefined : { fault, path: spot.path, json: faulty };
}
