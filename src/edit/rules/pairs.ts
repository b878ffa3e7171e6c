/** Labels and annotations. */
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { field } from '../../engine/kustomization/field-names.js';
import { truthOf } from '../../quirks/typing.js';
import { type MapNode, mapNode, type Node, type Scalar, scalarNode, stringNode } from '../../yaml/tree.js';
import { listField, mapField, textField, withField, withListField, withoutField } from './fields.js';

export type Pairs = ReadonlyMap<string, Scalar>;

/** Told of a key that is there already. It throws unless the old value may go. */
export type OnConflict = (key: string, old: Node, value: string) => void;

/** Adds pairs to the map at `name`. A value loses one pair of double quotes around it. */
export function addPairs(holder: MapNode, name: string, added: Pairs, onConflict?: OnConflict): MapNode {
  const pairs = mapField(holder, name, [...added.values()][0] ?? NOWHERE);
  const old = new Map(pairs.entries());
  const entries = Array.from(added, ([key, given]) => {
    const [value, was] = [given.text.replace(/^"(.*)"$/s, '$1'), old.get(key)];
    if (was) onConflict?.(key, was, value);
    return [key, stringNode(value, given)] as const;
  });
  return withField(
    holder,
    name,
    pairs.merge(mapNode(entries), (_, value) => value),
  );
}

/** Adds pairs to the first entry of `labels` that leaves selectors alone and treats templates alike, or to a new one. */
export function addLabelsWithoutSelector(
  kustomization: MapNode,
  added: Pairs,
  includeTemplates: boolean,
  onConflict?: OnConflict,
): MapNode {
  const isOn = (entry: Node, flag: string): boolean => truthOf(textField(entry, flag)) ?? false;
  const entries = listField(kustomization, 'labels');
  const alike = entries.find(
    (entry): entry is MapNode =>
      entry.kind === 'map' && !isOn(entry, 'includeSelectors') && isOn(entry, 'includeTemplates') === includeTemplates,
  );
  const [place] = added.values();
  const entry = addPairs(alike ?? mapNode([], place), 'pairs', added, onConflict);
  if (alike) return withListField(kustomization, 'labels', entries.with(entries.indexOf(alike), entry));
  const flag = scalarNode({ text: 'true', type: 'bool', place });
  return withListField(kustomization, 'labels', [
    ...entries,
    includeTemplates ? entry.set('includeTemplates', flag) : entry,
  ]);
}

export function removePairs(
  kustomization: MapNode,
  name: string,
  keys: readonly string[],
  mayBeAbsent: boolean,
): MapNode {
  const old = mapField(kustomization, name, kustomization);
  const [present, leaving] = [new Set(old.keys), new Set(keys)];
  const absent = mayBeAbsent ? undefined : keys.find((key) => !present.has(key));
  if (absent !== undefined) {
    throw new KustardError(`${name} has no ${absent}`, field(kustomization, name), didYouMean(absent, old.keys));
  }
  const rest = old.filter((_, key) => !leaving.has(key));
  if (rest === old) return kustomization;
  return rest.keys.length > 0 ? withField(kustomization, name, rest) : withoutField(kustomization, name);
}
