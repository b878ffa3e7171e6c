import type { Value } from '../tree.js';
import { Documents, entriesOf, isMap, type Tree } from '../tree.js';
import type { Dice } from './dice.js';

/** What the generator knows of an object. It is only good enough to make most entries fit something. */
export interface Known {
  readonly apiVersion: string;
  readonly kind: string;
  /** The current one is last. */
  ids: { name: string; namespace?: string }[];
  /** Earlier ones that its copies in other overlays had too. */
  readonly hiddenIds?: Known['ids'];
  /** Fields that it is likely to have. */
  doc: Value;
}

/** One kustomization in the making. */
export interface Layer {
  readonly dice: Dice;
  readonly tree: Tree;
  readonly folder: string;
  /** Strategic merges make kustomize load its schema, which takes ten times as long as the rest. */
  readonly merges: boolean;
  objects: Known[];
}

export function known(doc): Known {
  const { apiVersion, kind, metadata } = doc;
  return { apiVersion, kind, ids: [{ name: metadata.name, namespace: metadata.namespace }], doc };
}

export const allIds = (object: Known) => [...(object.hiddenIds ?? []), ...object.ids];
export const currentId = (object: Known) => object.ids.at(-1);

/** Writes a file into the layer's folder, and gives its name. */
export function addFile({ dice, tree, folder }: Layer, content: Documents | string, stem = 'file'): string {
  const name = `${dice.unique(stem)}.${typeof content === 'string' ? 'txt' : 'yaml'}`;
  tree[`${folder}/${name}`] = content;
  return name;
}

export interface Field {
  readonly path: (string | number)[];
  /** The value at each step of the path. */
  readonly values: Value[];
  readonly value: Value;
}

/** Every field of an object but those of its identity, with those in embedded text if `embedded` is set. */
export function fieldsOf({ doc }: Known, embedded = false): Field[] {
  const fields: Field[] = [];
  const visit = (value, path, values) => {
    if (/^(apiVersion|kind|metadata,name(space)?)$/.test(path.join())) return;
    if (path.length > 0 && path.join() !== 'metadata') fields.push({ path, values, value });
    const inner = embedded && value instanceof Documents ? value.documents[0] : value;
    const children = Array.isArray(inner) ? [...inner.entries()] : isMap(inner) ? entriesOf(inner) : [];
    for (const [key, child] of children) visit(child, [...path, key], [...values, child]);
  };
  visit(doc, [], []);
  return fields;
}

/** Stops counting on a field, and on any list on the way to it. */
export function forget(object: Known, path: readonly (string | number)[]): void {
  const without = (value, [key, ...rest]: readonly (string | number)[]) =>
    isMap(value) && key !== undefined ? { ...value, [key]: without(value[key], rest) } : undefined;
  object.doc = without(object.doc, path) ?? {};
}

export const groupOf = ({ apiVersion }: Known) => (apiVersion.includes('/') ? apiVersion.split('/')[0] : undefined);

/** A selector that takes the object, and seldom another. */
export function narrowSelector({ dice }: Layer, object: Known) {
  const { name, namespace } = dice.pick([object.ids[0], currentId(object)]);
  return {
    group: dice.maybe(30, groupOf(object)),
    version: dice.maybe(30, object.apiVersion.split('/').at(-1)),
    kind: object.kind,
    name,
    namespace: dice.maybe(70, namespace),
  };
}

/** A selector that may take many objects, or none. */
export function wideSelector({ dice }: Layer, object: Known) {
  const requirement = () =>
    dice.pick([
      'app',
      '!tier',
      'app=red',
      'tier!=green',
      'team in (red, web)',
      'app notin (1),tier',
      'example.com/role==true',
    ]);
  return {
    kind: dice.maybe(70, () => dice.pick([object.kind, object.kind, `${object.kind}|Service`])),
    name: dice.maybe(35, () => dice.pick([dice.pick(object.ids).name, '.*web.*', 'db|conf', 'p.*', 'we'])),
    namespace: dice.maybe(15, () => dice.word('one default t.*')),
    labelSelector: dice.maybe(25, requirement),
    annotationSelector: dice.maybe(12, requirement),
  };
}
