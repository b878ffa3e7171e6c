import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { field, keyFor } from '../../engine/kustomization/field-names.js';
import { listNode, type MapNode, mapNode, type Node, type Scalar, textOf } from '../../yaml/tree.js';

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

/** As in kustomize, a field goes with its last entry. */
export function withListField(map: MapNode, name: string, items: readonly Node[]): MapNode {
  if (items.length === 0) return listField(map, name).length > 0 ? withoutField(map, name) : map;
  return withField(map, name, listNode(items, field(map, name) ?? items[0]));
}

/** An empty value removes the field. */
export function withTextField(map: MapNode, name: string, value: Scalar): MapNode {
  return value.text ? withField(map, name, value) : withoutField(map, name);
}

export function textField(node: Node | undefined, name: string): string {
  return textOf(field(node, name));
}

export function mapField(map: MapNode, name: string, placeIfNew: Place): MapNode {
  const value = field(map, name) ?? mapNode([], placeIfNew);
  if (value.kind !== 'map') throw new KustardError(`${name} must be a map`, value);
  return value;
}
