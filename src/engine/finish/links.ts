import { NOWHERE } from '../../diagnostics/place.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { withoutLinks } from '../../resource/text.js';
import { mapScalars, type Node } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';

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
    return text === scalar.text ? withoutLinks(scalar) : scalar.with({ text, type: 'string' });
  });
}

export function resolveAllLinks(build: BuildContext, set: ResourceSet): void {
  for (const resource of set) {
    if (!resource.state.holdsLinks) continue;
    build.write(set, resource, { step: 'reference', place: NOWHERE }, (draft) => {
      draft.doc = resolveLinks(draft.doc, set);
    });
  }
}
