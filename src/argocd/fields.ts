import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { field, keyFor } from '../engine/kustomization/field-names.js';
import { listNode, type MapNode, mapNode, type Node } from '../yaml/tree.js';

export function withField(map: MapNode, name: string, value: Node): MapNode {
  return map.set(keyFor(map, name), value);
}

export function withoutField(map: MapNode, name: string): MapNode {
  return map.delete(keyFor(map, name));
}

export function listField(map: MapNode, name: string): readonly Node[] {
  const value = field(map, name);
  if (value && value.kind !== 'list') throw new KustardError(`${name} must be a list`, value);
  return value?.items ?? [];
}

export function withListField(map: MapNode, name: string, items: readonly Node[]): MapNode {
  return withField(map, name, listNode(items, field(map, name) ?? items[0]));
}

export function mapField(map: MapNode, name: string, placeIfNew: Place): MapNode {
  const value = field(map, name) ?? mapNode([], placeIfNew);
  if (value.kind !== 'map') throw new KustardError(`${name} must be a map`, value);
  return value;
}
