/** Tracked names: the stretches of text that a replacement copied from an object's name. */
import { NOWHERE } from '../../diagnostics/place.js';
import type { FieldConfig } from '../../kubernetes/fields/field-config.js';
import { showIdentity } from '../../kubernetes/identity.js';
import { refersToAnotherKind } from '../../kubernetes/references/named-kinds.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { withoutLinks } from '../../resource/text.js';
import { mapScalars, type Node, type Scalar, scalarsIn } from '../../yaml/tree.js';
import { mapWithPaths } from '../../yaml/walk.js';
import type { BuildContext } from '../load/context.js';

/** A name that is never printed would name nothing with its hash. */
function isPrinted(source: Resource, set: ResourceSet): boolean {
  return set.has(source) && !source.isLocal;
}

/** The objects whose final names are needed anywhere in a tree. */
export function linkedObjects(node: Node, set: ResourceSet): Resource[] {
  const sources = scalarsIn(node).flatMap(({ links = [] }) => links.map(({ object }) => object as Resource));
  return [...new Set(sources)].filter((source) => isPrinted(source, set));
}

function withFinalNames(scalar: Scalar, follows: (source: Resource) => boolean): Scalar {
  if (!scalar.links) return scalar;
  let text = '';
  let rest = 0;
  for (const { start, end, object } of scalar.links) {
    const source = object as Resource;
    if (!follows(source)) continue;
    text += scalar.text.slice(rest, start) + source.id.name;
    rest = end;
  }
  text += scalar.text.slice(rest);
  return text === scalar.text ? withoutLinks(scalar) : scalar.with({ text, type: 'string' });
}

/** Data with each tracked name as its object has it now. */
export function resolveLinks<T extends Node>(node: T, set: ResourceSet): T {
  return mapScalars(node, (scalar) => withFinalNames(scalar, (source) => isPrinted(source, set)));
}

/** Writes the final names, except where that would make a reference dangle. */
export function resolveAllLinks(build: BuildContext, set: ResourceSet, config: FieldConfig): void {
  for (const resource of set) {
    if (!resource.state.holdsLinks) continue;
    const { doc } = resource;
    build.write(set, resource, { step: 'reference', place: NOWHERE }, (draft) => {
      draft.doc = mapWithPaths(doc, (scalar, path) =>
        withFinalNames(scalar, (source) => {
          if (!set.has(source)) warnOfDeletedSource(build, resource, source);
          return isPrinted(source, set) && !refersToAnotherKind(doc, path, source.id, config);
        }),
      );
    });
  }
}

function warnOfDeletedSource(build: BuildContext, holder: Resource, source: Resource): void {
  if (holder.isLocal || source.isLocal) return;
  const message = `${showIdentity(source.id)} is deleted here, but a replacement copied its name into ${showIdentity(holder.id)}`;
  const hint = 'The name stays as it was copied. Patch that field too, or keep the object.';
  build.warn({ code: 'fault', message, place: build.removals.get(source)?.place ?? source.place, hint });
}
