/** The entries of `configMapGenerator` and `secretGenerator`. */
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { fromValue } from '../../yaml/json.js';
import { type MapNode, type Node, stringNode, textOf } from '../../yaml/tree.js';
import { listField, mapField, textField, withField, withListField } from './fields.js';

/** Which entry is meant. No namespace is the same as `default`. */
export interface GeneratorName {
  readonly field: 'configMapGenerator' | 'secretGenerator';
  readonly name: string;
  readonly namespace?: string | undefined;
}

export interface GeneratorAdditions {
  readonly literals: readonly string[];
  readonly files: readonly string[];
  readonly envs: readonly string[];
  readonly behavior?: string | undefined;
  /** Only a new entry takes it. */
  readonly type?: string | undefined;
  readonly disableNameSuffixHash?: boolean | undefined;
}

const idOf = (name: string, namespace = ''): string => JSON.stringify([name, namespace || 'default']);
const idOfEntry = (entry: Node): string => idOf(textField(entry, 'name'), textField(entry, 'namespace'));

function isNamed(entry: Node, { name, namespace }: GeneratorName): entry is MapNode {
  return idOfEntry(entry) === idOf(name, namespace);
}

/** What stands before the equals sign, if there is one. */
export function keyOf(literal: string): string {
  return literal.slice(0, Math.max(literal.indexOf('='), 0));
}

export function findGenerator(kustomization: MapNode, wanted: GeneratorName): MapNode | undefined {
  return listField(kustomization, wanted.field).find((entry) => isNamed(entry, wanted));
}

export function showMissing({ field, name, namespace }: GeneratorName): string {
  return `${field} has no ${name} in the namespace ${namespace || 'default'}`;
}

function missingGenerator(kustomization: MapNode, wanted: GeneratorName): KustardError {
  const { field, name } = wanted;
  const names = listField(kustomization, field).map((entry) => textField(entry, 'name'));
  const hint = names.includes(name) ? 'Name its namespace with --namespace.' : didYouMean(name, names);
  return new KustardError(showMissing(wanted), NOWHERE, hint);
}

function withGenerator(kustomization: MapNode, wanted: GeneratorName, entry: MapNode): MapNode {
  const entries = listField(kustomization, wanted.field);
  const index = entries.findIndex((other) => isNamed(other, wanted));
  return withListField(kustomization, wanted.field, index < 0 ? [...entries, entry] : entries.with(index, entry));
}

export function addToGenerator(kustomization: MapNode, wanted: GeneratorName, added: GeneratorAdditions): MapNode {
  const { name, namespace } = wanted;
  let entry =
    findGenerator(kustomization, wanted) ??
    (fromValue({ name, namespace: namespace || undefined, type: added.type || undefined }) as MapNode);
  if (added.behavior) entry = withField(entry, 'behavior', stringNode(added.behavior));
  for (const key of ['literals', 'files', 'envs'] as const) {
    entry = withListField(entry, key, [...listField(entry, key), ...added[key].map((text) => stringNode(text))]);
  }
  if (added.disableNameSuffixHash) {
    const options = withField(mapField(entry, 'options', NOWHERE), 'disableNameSuffixHash', fromValue(true));
    entry = withField(entry, 'options', options);
  }
  return withGenerator(kustomization, wanted, entry);
}

/** Gives other values to literals that an entry has, or moves it to another namespace. */
export function setInGenerator(
  kustomization: MapNode,
  wanted: GeneratorName,
  literals: readonly string[],
  newNamespace?: string,
): MapNode {
  const old = findGenerator(kustomization, wanted);
  if (!old) throw missingGenerator(kustomization, wanted);
  const changes = new Map(literals.map((literal) => [keyOf(literal), literal]));
  if (changes.has('')) throw new KustardError('a literal must be written KEY=value');
  const items = listField(old, 'literals');
  const keys = items.map((item) => keyOf(textOf(item)));
  const present = new Set(keys);
  const absent = [...changes.keys()].find((key) => !present.has(key));
  if (absent) throw new KustardError(`${wanted.name} has no literal ${absent}`, old, didYouMean(absent, keys));
  const changed = items.map((item, index) => {
    const text = changes.get(keys[index] as string);
    return text === undefined ? item : stringNode(text, item);
  });
  const entry = withListField(old, 'literals', changed);
  return withGenerator(
    kustomization,
    wanted,
    newNamespace ? withField(entry, 'namespace', stringNode(newNamespace)) : entry,
  );
}

/** As in kustomize, it is enough that one of the entries is there. `onMissing` is told of the others. */
export function removeGenerators(
  kustomization: MapNode,
  named: readonly GeneratorName[],
  onMissing: (wanted: GeneratorName) => void,
): MapNode {
  const first = named[0] as GeneratorName;
  const entries = listField(kustomization, first.field);
  const leaving = new Set(named.map(({ name, namespace }) => idOf(name, namespace)));
  const rest = entries.filter((entry) => !leaving.has(idOfEntry(entry)));
  if (rest.length === entries.length) throw missingGenerator(kustomization, first);
  const present = new Set(entries.map(idOfEntry));
  for (const wanted of named) if (!present.has(idOf(wanted.name, wanted.namespace))) onMissing(wanted);
  return withListField(kustomization, first.field, rest);
}
