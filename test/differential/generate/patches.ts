import type { Value } from '../tree.js';
import { Documents, entriesOf, isMap, yaml } from '../tree.js';
import type { Dice } from './dice.js';
import { addFile, currentId, fieldsOf, forget, type Known, type Layer, narrowSelector, wideSelector } from './layer.js';
import { bodyOf, metadata } from './objects.js';
import { freeForm, labelValue, NAMESPACES, nothing, pairs, scalar, text } from './values.js';

const MERGE_KEYS = /^(name|port|containerPort|protocol|mountPath|topologyKey|whenUnsatisfiable)$/;
/** kustomize refuses most objects in which these hold something unusual. */
const FRAGILE = /subjects|roleRef|service|resourceNames|Selector|selector|args|hosts|[nN]ame$/;

/** Makes a patch of a part of an object: fields are left out or null, and directives come in. */
function asPatch(dice: Dice, value, forgetAt, path: string[] = [], inList = false) {
  if (Array.isArray(value)) {
    forgetAt(path);
    const items = value.map((item) => asPatch(dice, item, forgetAt, path, true));
    const directive = dice.maybe(6, () => ({ $patch: dice.word('replace replace delete merge') }));
    return directive && isMap(value[0]) && !FRAGILE.test(path.join())
      ? items.toSpliced(dice.below(2), 0, directive)
      : items;
  }
  if (!isMap(value)) return value;
  const entries = entriesOf(value).map(([key, child]) => {
    if (MERGE_KEYS.test(key)) return [key, child];
    if (!dice.chance(7)) return [key, dice.maybe(85, () => asPatch(dice, child, forgetAt, [...path, key], inList))];
    forgetAt([...path, key]);
    // An empty null can stay in a list, and within braces kustomize prints it as an empty string.
    return [key, inList ? null : nothing(dice)];
  });
  if (path.length > 0 && path.join() !== 'metadata' && !FRAGILE.test(path.join()) && dice.chance(7)) {
    forgetAt(path);
    entries.push(['$patch', dice.word('delete delete replace merge')]);
  }
  return Object.fromEntries(entries);
}

/** A strategic merge patch that names its object. */
export function mergePatch(layer: Layer, object: Known) {
  const { dice } = layer;
  const { apiVersion, kind } = object;
  const id = dice.pick(object.ids);
  if (dice.chance(4) && layer.objects.length > 1) {
    layer.objects = layer.objects.filter((other) => other !== object);
    return { apiVersion, kind, metadata: id, $patch: 'delete' };
  }
  const body: Value = bodyOf(dice, apiVersion, kind);
  if (body.spec?.free !== undefined) body.spec.free = dice.maybe(70, object.doc.spec?.free);
  const patch = asPatch(dice, { metadata: metadata(dice), ...body }, (path) => forget(object, path));
  const directive = () => ({ $patch: dice.maybe(1.5, () => dice.word('replace merge')) });
  const own = isMap(patch.metadata) ? patch.metadata : {};
  return { apiVersion, kind, ...directive(), ...patch, metadata: { ...id, ...directive(), ...own } };
}

const pointer = (path) => path.map((part) => `/${String(part).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

function operation({ dice }: Layer, object: Known) {
  const field = dice.pick(fieldsOf(object));
  const extra = () => `/${dice.word('extra more')}`;
  if (!field || dice.chance(15)) {
    const key = dice.word('labels annotations');
    forget(object, ['metadata', key]);
    return dice.pick([
      { op: 'add', path: extra(), value: freeForm(dice) },
      { op: 'add', path: `/metadata/${key}`, value: pairs(dice, dice.pick([labelValue, scalar])) },
    ]);
  }
  const { value } = field;
  const path = pointer(field.path);
  const fragile = FRAGILE.test(path);
  if (path === '/metadata/annotations' && dice.chance(70)) return { op: 'add', path: `${path}/a`, value: scalar(dice) };
  if (dice.chance(12)) return { op: 'copy', from: path, path: extra() };
  if (typeof value === 'string' && dice.chance(1)) return { op: 'test', path, value };
  if (dice.chance(20) && !fragile) {
    forget(object, field.path);
    return dice.pick([
      { op: 'remove', path },
      { op: 'move', from: path, path: extra() },
    ]);
  }
  if (isMap(value))
    return { op: dice.word('add add replace'), path: `${path}/${dice.word('a app x~1y')}`, value: scalar(dice) };
  if (Array.isArray(value)) {
    if (value.length === 0) return undefined;
    const item = dice.pick(value);
    const at = dice.word('- - 0 -1');
    if (at === '0') forget(object, field.path);
    return {
      op: 'add',
      path: `${path}/${at}`,
      value: item?.name && dice.chance(85) ? { ...item, name: dice.unique('item') } : item,
    };
  }
  if (value instanceof Documents) forget(object, field.path);
  return { op: dice.word('replace replace add'), path, value: fragile ? text(dice) : scalar(dice) };
}

export function jsonPatch(layer: Layer, object: Known): Documents {
  const { dice } = layer;
  const operations = dice.several(3, () => operation(layer, object));
  if (operations.length === 0 || dice.chance(8)) {
    const name = dice.unique('renamed');
    operations.push({ op: 'replace', path: '/metadata/name', value: name });
    object.ids = [{ ...currentId(object), name }];
  }
  if (dice.chance(3)) {
    const namespace = dice.word(NAMESPACES);
    operations.push({ op: 'add', path: '/metadata/namespace', value: namespace });
    object.ids = [{ ...currentId(object), namespace }];
  }
  if (object.kind === 'Deployment' && dice.chance(8)) {
    operations.push({ op: 'replace', path: '/kind', value: 'StatefulSet' });
    Object.assign(object, { kind: 'StatefulSet', ids: [currentId(object)] });
  }
  return new Documents([operations], dice.chance(85) ? 'yaml' : 'json');
}

export const inlineOrFile = (layer: Layer, patch: Documents, inlineKey = 'patch') =>
  layer.dice.chance(60) ? { [inlineKey]: patch } : { path: addFile(layer, patch, 'patch') };

/** An entry of `patches`. */
export function patchEntry(layer: Layer) {
  const { dice } = layer;
  const object = dice.pick(layer.objects);
  const target = narrowSelector(layer, object);
  if (!layer.merges || dice.chance(20)) {
    if (dice.chance(80)) return { target, ...inlineOrFile(layer, jsonPatch(layer, object)) };
    const path = dice.word('/extra /metadata/annotations/team /metadata/annotations/a~1b');
    return { target: wideSelector(layer, object), patch: yaml([{ op: 'add', path, value: scalar(dice) }]) };
  }
  if (dice.chance(50)) {
    return inlineOrFile(layer, yaml(...dice.some(2, layer.objects).map((one) => mergePatch(layer, one))));
  }
  const patch = mergePatch(layer, object);
  patch.metadata.name = dice.unique('any');
  if (dice.chance(12)) {
    object.ids = [{ ...currentId(object), name: patch.metadata.name }];
    return { target, patch: yaml(patch), options: { allowNameChange: true, allowKindChange: dice.maybe(30, true) } };
  }
  const isWide = !patch.$patch && dice.chance(40);
  return {
    target: isWide ? { ...wideSelector(layer, object), kind: object.kind } : target,
    ...inlineOrFile(layer, yaml(patch)),
  };
}

/** An entry of `patchesJson6902`. */
export function jsonPatchEntry(layer: Layer, inlineKey?: string) {
  const object = layer.dice.pick(layer.objects);
  return { target: narrowSelector(layer, object), ...inlineOrFile(layer, jsonPatch(layer, object), inlineKey) };
}

/** An entry of `patchesStrategicMerge`. */
export function mergePatchEntry(layer: Layer) {
  const patches = yaml(...layer.dice.some(2, layer.objects).map((object) => mergePatch(layer, object)));
  return layer.dice.chance(40) ? patches : addFile(layer, patches, 'patch');
}
