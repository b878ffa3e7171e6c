import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { isNull, listNode, type MapNode, mapNode, type Node } from '../yaml/tree.js';

/** kustomize reads the names of its own fields in any case, so `nameprefix` is `namePrefix`. */
function keyFor(map: MapNode, name: string): string {
  return map.keys.findLast((key) => key.toLowerCase() === name.toLowerCase()) ?? name;
}

/** A field of a kustomization or of one of its entries. Null counts as absent. */
export function field(node: Node | undefined, name: string): Node | undefined {
  const value = node?.kind === 'map' ? node.get(keyFor(node, name)) : undefined;
  return isNull(value) ? undefined : value;
}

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
