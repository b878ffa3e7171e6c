import { NOWHERE } from '../../diagnostics/place.js';
import { withoutLinks } from '../../resource/overwrite.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { mapScalars, type Node, Scalar } from '../../yaml/tree.js';

/** The objects whose names are followed anywhere in a tree. */
export function linkedObjects(node: Node): Set<Resource> {
  const objects = new Set<Resource>();
  mapScalars(node, (scalar) => {
    for (const link of scalar.links ?? []) objects.add(link.object as Resource);
    return scalar;
  });
  return objects;
}

/** Writes each followed name as its object has it now. The name of an object that was deleted stays as it is. */
export function resolveLinks<T extends Node>(node: T, set: ResourceSet): T {
  return mapScalars(node, (scalar) => {
    if (!scalar.links) return scalar;
    let text = '';
    let rest = 0;
    for (const { start, end, object } of scalar.links) {
      const resource = object as Resource;
      if (!set.has(resource)) continue;
      text += scalar.text.slice(rest, start) + resource.id.name;
      rest = end;
    }
    text += scalar.text.slice(rest);
    if (text === scalar.text) return withoutLinks(scalar);
    return new Scalar(text, 'string', scalar.style, scalar.source, scalar.offset, scalar.typing);
  });
}

export function resolveAllLinks(set: ResourceSet): void {
  for (const resource of set) {
    if (resource.holdsLinks)
      set.update(resource, resolveLinks(resource.doc, set), { step: 'reference', place: NOWHERE });
  }
}
