import { isNull, type MapNode, type Node } from '../../yaml/tree.js';

/** kustomize reads the names of its own fields in any case, so `nameprefix` is `namePrefix`. */
export function findName<Name extends string>(names: readonly Name[], wanted: string): Name | undefined {
  if (names.includes(wanted as Name)) return wanted as Name;
  const lower = wanted.toLowerCase();
  return names.findLast((name) => name.toLowerCase() === lower);
}

/** How a map spells a field, or would. */
export function keyFor(map: MapNode, name: string): string {
  return findName(map.keys, name) ?? name;
}

/** A field of a kustomization or of one of its entries, without a check of the others. Null counts as absent. */
export function field(node: Node | undefined, name: string): Node | undefined {
  const value = node?.kind === 'map' ? node.get(keyFor(node, name)) : undefined;
  return isNull(value) ? undefined : value;
}
