import type { PairsField } from '../quirks/shared-labels.js';
import { rewrittenAsText } from '../quirks/typing.js';
import { type MapNode, mapNode, type Node, nodeAt, textOf } from '../yaml/tree.js';

export function metadataText(doc: MapNode, field: string): string {
  return textOf(nodeAt(doc, 'metadata', field));
}

/** A label or an annotation as selectors see it: the text that was written, even for a null. */
export function pairValue(doc: MapNode, field: PairsField, key: string): string | undefined {
  const value = nodeAt(doc, 'metadata', field, key);
  return value && (value.kind === 'scalar' ? value.text : '');
}

/** Sets a field below a path of keys, or removes it when there is no value. Maps are made on the way. */
export function setAt(map: MapNode, keys: readonly string[], value: Node | undefined): MapNode {
  const [key, ...rest] = keys as [string, ...string[]];
  if (rest.length === 0) return value ? map.set(key, value) : map.delete(key);
  const child = map.get(key);
  if (child?.kind === 'map') return map.set(key, setAt(child, rest, value));
  return value ? map.set(key, setAt(mapNode([], value), rest, value)) : map;
}

/** Sets every label or annotation anew as a string. A field that holds none leaves. */
export function withStringPairs(doc: MapNode, field: PairsField): MapNode {
  const pairs = nodeAt(doc, 'metadata', field);
  if (!pairs) return doc;
  const isFilled = pairs.kind === 'map' && pairs.keys.length > 0;
  return setAt(doc, ['metadata', field], isFilled ? pairs.map(rewrittenAsText) : undefined);
}

export const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

/** A local object serves the build and is never printed. */
export function isLocal(doc: MapNode): boolean {
  const value = nodeAt(doc, 'metadata', 'annotations', LOCAL_CONFIG);
  return value !== undefined && textOf(value) !== 'false';
}
