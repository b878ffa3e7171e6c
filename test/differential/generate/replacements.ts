import { referredKind } from '../dangling.js';
import type { Value } from '../tree.js';
import { Documents, isMap, Raw, yaml } from '../tree.js';
import type { Dice } from './dice.js';
import { listFilter } from './filters.js';
import {
  addFile,
  currentId,
  type Field,
  fieldsOf,
  forget,
  groupOf,
  type Known,
  type Layer,
  narrowSelector,
  wideSelector,
} from './layer.js';
import { text } from './values.js';

const isScalar = (value) => !isMap(value) && !Array.isArray(value);
const isText = (value) => typeof value === 'string' || (value instanceof Raw && /^['"]/.test(value.text));
const isNull = (value) => value instanceof Raw && /^(null|~|)$/.test(value.text);

/** A field's path in one of its spellings. */
function spell(dice: Dice, { path, values }: Field, wildcards: boolean): string {
  const parts = path.map((part, index) => {
    if (typeof part === 'string')
      return part.includes('.') ? dice.pick([`[${part}]`, part.replaceAll('.', '\\.')]) : part;
    if (wildcards && dice.chance(path.includes('deep') ? 2 : 25)) return '*';
    return dice.maybe(path[0] === 'subjects' ? 10 : 60, () => listFilter(dice, values[index], path[index + 1])) ?? part;
  });
  return parts.join('.');
}

function source(layer: Layer) {
  const { dice } = layer;
  if (dice.chance(12)) return { sourceValue: text(dice) };
  const object = dice.pick(layer.objects);
  const id = { ...narrowSelector(layer, object), ...dice.pick(object.ids) };
  const wantsWhole = dice.chance(12);
  const field = dice.pick(
    fieldsOf(object).filter(
      ({ value, path }) => !isNull(value) && isScalar(value) !== wantsWhole && path.join() !== 'metadata,annotations',
    ),
  );
  if (!field || dice.chance(30)) return { source: { ...id, fieldPath: dice.maybe(50, 'metadata.name') } };
  const options = wantsWhole ? undefined : dice.maybe(15, { delimiter: dice.word('. / :'), index: 0 });
  return { source: { ...id, fieldPath: spell(dice, field, false), options }, isWhole: wantsWhole };
}

const NEW_FIELDS =
  'metadata.annotations.copy metadata.labels.app metadata.annotations.[a.b/c] made.a made.b made.list.0';

function target(layer: Layer, isWhole: boolean) {
  const { dice } = layer;
  const object = dice.pick(layer.objects);
  const delimited = isWhole
    ? undefined
    : dice.maybe(25, () => ({ delimiter: dice.word('. / : -'), index: dice.below(4) - 1 }));
  const anyType = dice.chance(8);
  const fits = ({ value, path }: Field) =>
    isWhole
      ? !isScalar(value) && path.includes('free')
      : isText(value) || (anyType && isScalar(value) && !path.includes('port') && !path.includes('deep'));
  const fields = dice.some(
    2,
    fieldsOf(object, true).filter((field) => fits(field) && !field.path.includes('finalizers')),
  );
  if (fields.length === 0 || dice.chance(35)) {
    const paths = isWhole ? 'whole.a whole.b' : `${NEW_FIELDS} made.items.[name=new].value`;
    return {
      select: dice.chance(50) ? wideSelector(layer, object) : narrowSelector(layer, object),
      reject: dice.maybe(25, () => [dice.pick([wideSelector, narrowSelector])(layer, dice.pick(layer.objects))]),
      fieldPaths: dice.some(2, paths.split(' ')),
      options: { create: true, ...delimited },
    };
  }
  const fieldPaths = fields.map((field) => spell(dice, field, true));
  for (const { path, value } of fields)
    if (isWhole || value instanceof Documents || path.at(-1) === 'name') forget(object, path);
  // With create, kustomize never ends when a write spoils the filter that led to it.
  const create = dice.maybe(fieldPaths.join().includes('[=') ? 0 : 25, true);
  return {
    select: narrowSelector(layer, object),
    fieldPaths,
    options: delimited || create ? { create, ...delimited } : undefined,
  };
}

/** Writes the name of a ConfigMap or Secret into a field that refers to some object, of whatever kind. */
function nameIntoReference({ dice, objects }: Layer) {
  const from = dice.pick(objects.filter(({ kind }) => kind === 'ConfigMap' || kind === 'Secret'));
  const object = dice.pick(objects);
  const field = dice.pick(fieldsOf(object).filter(({ path }) => referredKind(path.join('/'), { kind: 'any' })));
  if (!from || !field) return undefined;
  return {
    source: { kind: from.kind, ...currentId(from) },
    targets: [{ select: { kind: object.kind, ...currentId(object) }, fieldPaths: [field.path.join('.')] }],
  };
}

export function replacementEntry(layer: Layer) {
  const intoReference = layer.dice.maybe(20, () => nameIntoReference(layer));
  if (intoReference) return intoReference;
  const { isWhole, ...from }: Value = source(layer);
  const replacement = { ...from, targets: layer.dice.several(2, () => target(layer, isWhole)) };
  if (layer.dice.chance(85)) return replacement;
  return { path: addFile(layer, yaml(layer.dice.pick([replacement, [replacement]])), 'replacement') };
}

export function varEntry({ dice, objects }: Layer, name: string) {
  const object: Known = dice.pick(objects);
  const field = dice.pick(fieldsOf(object).filter(({ value, path }) => isScalar(value) && !/[./]/.test(path.join(''))));
  const type = dice.chance(80)
    ? { apiVersion: object.apiVersion }
    : { group: groupOf(object), version: object.apiVersion.split('/').at(-1) };
  const fieldPath = field?.path
    .map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`))
    .join('')
    .slice(1);
  return {
    name,
    objref: { ...type, kind: object.kind, ...currentId(object) },
    fieldref: dice.maybe(50, { fieldPath }),
  };
}
