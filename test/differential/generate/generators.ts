import { Raw } from '../tree.js';
import type { Dice } from './dice.js';
import { addFile, allIds, currentId, known, type Layer } from './layer.js';
import { embedded, NAMES, pairs } from './values.js';

const VALUES = [
  'red',
  'a b',
  '',
  '1',
  'true',
  'yes',
  '012',
  '"quoted"',
  "'single'",
  '"a","b"',
  'x=y',
  'x#y',
  'é<&>',
  '2024-01-02',
];

export const generatorOptions = (dice: Dice) => ({
  labels: dice.maybe(40, () => pairs(dice)),
  annotations: dice.maybe(30, () => pairs(dice)),
  disableNameSuffixHash: dice.maybe(30, () => dice.pick([true, false, new Raw('yes')])),
  immutable: dice.maybe(15, true),
});

function sources(layer: Layer, data: object) {
  const { dice } = layer;
  const line = (key) => `${key}=${dice.pick(VALUES)}`;
  const literal = (key) => {
    data[key] = 'text';
    return line(key);
  };
  const envFile = () =>
    dice.some(4, [line('A'), line('B'), '# note', '', `  ${line('C')}`]).join(dice.pick(['\n', '\r\n']));
  const file = () => {
    if (dice.chance(50)) return addFile(layer, dice.pick(['text\n', '', 'long '.repeat(30), ' a\n\tb \n', '80']));
    data.doc = embedded(dice);
    return `doc=${addFile(layer, data.doc)}`;
  };
  return {
    literals: dice.maybe(80, () => dice.some(3, ['a', 'b', 'c']).map(literal)),
    envs: dice.maybe(25, () => [addFile(layer, envFile())]),
    files: dice.maybe(25, () => [file()]),
  };
}

/** An entry of `configMapGenerator` or `secretGenerator`, which makes an object or merges into one. */
export function generatorEntry(layer: Layer, kind: string, usualNamespace?: string) {
  const { dice } = layer;
  const data = {};
  const entry = {
    ...sources(layer, data),
    options: dice.maybe(30, () => generatorOptions(dice)),
    type: dice.maybe(kind === 'Secret' ? 20 : 0, 'example.com/token'),
  };
  const doc = { data: kind === 'ConfigMap' && Object.keys(data).length > 0 ? data : undefined };
  const others = layer.objects.filter((object) => object.kind === kind);
  const wanted = dice.word(NAMES);
  const old =
    others.find((object) => allIds(object).some(({ name }) => name === wanted)) ?? dice.maybe(40, dice.pick(others));
  if (old) {
    old.doc = doc;
    return {
      ...dice.pick([old.ids[0], currentId(old), currentId(old)]),
      behavior: dice.word('merge merge replace'),
      ...entry,
    };
  }
  const metadata = { name: wanted, namespace: usualNamespace };
  layer.objects.push(known({ apiVersion: 'v1', kind, metadata, ...doc }));
  return { ...metadata, behavior: dice.maybe(10, 'create'), ...entry };
}
