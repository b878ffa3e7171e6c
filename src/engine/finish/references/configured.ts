/** The references that kustomize follows: its own, and those of `configurations` and `crds`. */

import { groupBy } from '../../../collections/groups.js';
import { KustardError } from '../../../diagnostics/error.js';
import type { FieldConfig } from '../../../kubernetes/fields/field-config.js';
import type { FieldSpec } from '../../../kubernetes/fields/field-spec.js';
import { CLUSTER, fitsGvk, type Gvk, showIdentity } from '../../../kubernetes/identity.js';
import { editField } from '../../../resource/paths/edit-field.js';
import type { Resource } from '../../../resource/resource.js';
import { withoutLinks } from '../../../resource/text.js';
import { isRepaired } from '../../../settings/repairs.js';
import { isNull, itemsOf, type MapNode, type Node, nodeAt, type Scalar, textOf } from '../../../yaml/tree.js';
import { ambiguity, identityPart, isAmbiguous, type Referrer } from './referrer.js';

/** A field of one kind of object, and the kinds whose names it may hold. */
export interface NameField {
  readonly field: FieldSpec;
  readonly targets: readonly Gvk[];
}

export function nameFields(type: Gvk, config: FieldConfig): NameField[] {
  const uses = config.nameReference.flatMap(({ referrers, group, version, kind }) =>
    referrers.filter((field) => fitsGvk(type, field)).map((field) => ({ field, target: { group, version, kind } })),
  );
  return Array.from(groupBy(uses, ({ field }) => field.path).values(), (group) => ({
    field: (group[0] as (typeof uses)[number]).field,
    targets: group.map(({ target }) => target),
  }));
}

export function followConfigured(referrer: Referrer, fields: readonly NameField[]): void {
  const { draft, resource } = referrer;
  const namespaces = subjectNamespaces(resource);
  for (const field of fields) {
    const edit = (node: Node): Node => follow(referrer, node, field, namespaces);
    draft.doc = editField(draft.doc, field.field, false, (node) =>
      node?.kind === 'list' ? node.map(edit) : node && edit(node),
    );
  }
}

function subjectNamespaces({ id, doc }: Resource): string[] {
  if (id.kind !== 'RoleBinding') return [];
  const namespaces = itemsOf(doc.get('subjects'))
    .filter((subject) => textOf(nodeAt(subject, 'kind')) === 'ServiceAccount')
    .flatMap((subject) => nodeAt(subject, 'namespace') ?? []);
  const blank = namespaces.find(isNull);
  if (blank) throw new KustardError(`a subject of ${showIdentity(id)} has a blank namespace`, blank);
  return namespaces.map(textOf);
}

function nameIn(reference: Node): Node | undefined {
  return reference.kind === 'map' ? reference.get('name') : reference;
}

function follow(referrer: Referrer, node: Node, { field, targets }: NameField, subjects: readonly string[]): Node {
  const { resource, earlierNames, objects } = referrer;
  const name = nameIn(node);
  if (!name || node.kind === 'list') {
    throw new KustardError(`${field.path} of ${showIdentity(resource.id)} must hold a name, or a map with one`, node);
  }
  if (name.kind !== 'scalar' || isNull(name)) return node;
  const tracked = trackedObject(referrer, name);
  if (tracked && targets.some((target) => fitsGvk(tracked.id, target))) {
    if (node.kind === 'map' || canRead(resource, tracked)) return pointAt(referrer, node, objects.realFor(tracked));
    // Only a namesake in the referrer's own namespace can be meant, and kustomize finds that one.
    if (objects.isPrinted(tracked, name.text, resource.id.effectiveNamespace)) return withoutLinks(name);
  }
  if (!earlierNames.knows(name.text)) return node;
  const alsoFits = field.path.endsWith('roleRef/name') ? roleRefKind(resource.doc) : undefined;
  return targets.reduce((current: Node, target) => {
    const [written, namespace] = [nameIn(current) as Scalar, nodeAt(current, 'namespace')];
    const question = {
      name: written.text,
      target,
      alsoFits,
      namespace: namespace?.kind === 'scalar' ? namespace.text : undefined,
      effectiveNamespace: resource.id.effectiveNamespace,
      subjectNamespaces: subjects,
    };
    const found = earlierNames.find(question, resource);
    if (isAmbiguous(found, current.kind === 'map')) throw ambiguity(resource, written, found);
    if (!found[0]) {
      warnOfHiddenTarget(referrer, written, earlierNames.findReal(question, resource)[0]);
      return current;
    }
    const chosen = inOwnBranch(referrer, written, objects.realFor(found[0]));
    if (chosen.isLocal && !resource.isLocal) warnOfLocalTarget(referrer, written, chosen);
    return pointAt(referrer, current, chosen);
  }, node);
}

const SAME_AFFIXES = 'A real object stands in for a local one only if both get the same prefixes and suffixes.';

/** Between a local object and a real one with other affixes, kustomize's rules choose neither. */
function warnOfHiddenTarget({ build, resource }: Referrer, name: Scalar, real: Resource | undefined): void {
  if (!real || resource.isLocal || real.id.name === name.text) return;
  const message = `${showIdentity(resource.id)} does not follow ${showIdentity(real.id)}, because a local object had that name too`;
  build.warn({ code: 'fault', message, place: name, hint: SAME_AFFIXES });
}

/** A local object with a prefix of its own may stand for one outside the build, so the reference stays with it. */
function warnOfLocalTarget({ build, objects, resource }: Referrer, name: Scalar, local: Resource): void {
  const real = objects.realNamesake(local, name.text);
  if (!real) return;
  const message = `${showIdentity(resource.id)} refers to the local ${showIdentity(local.id)}, which is not printed, and not to ${showIdentity(real.id)}`;
  build.warn({ code: 'fault', message, place: name, hint: SAME_AFFIXES });
}

/** kustomize looks only among objects that a step has touched, and so can pass over the right one. */
function inOwnBranch({ build, objects, resource }: Referrer, name: Scalar, chosen: Resource): Resource {
  const own = chosen.id.name === name.text ? undefined : objects.overlooked(name.text, chosen, resource);
  if (!own) return chosen;
  if (isRepaired(resource.settings, 'reference-branches')) return own;
  build.warn({
    code: 'fault',
    message: `${showIdentity(resource.id)} is made to refer to ${showIdentity(chosen.id)}, and not to the nearer ${showIdentity(own.id)}, as in kustomize`,
    place: name,
    repair: 'reference-branches',
  });
  return chosen;
}

/** The object whose name a replacement wrote as this whole value. */
function trackedObject({ set }: Referrer, { links, text }: Scalar): Resource | undefined {
  const object = links?.find(({ start, end }) => start === 0 && end === text.length)?.object as Resource | undefined;
  return object && set.has(object) ? object : undefined;
}

/** A name alone reaches no object in another namespace. */
function canRead({ id: reader }: Resource, { id }: Resource): boolean {
  return [id.effectiveNamespace, CLUSTER].includes(reader.effectiveNamespace) || id.effectiveNamespace === CLUSTER;
}

function roleRefKind(doc: MapNode): Gvk | undefined {
  const [group, kind] = [nodeAt(doc, 'roleRef', 'apiGroup'), nodeAt(doc, 'roleRef', 'kind')];
  return group && kind && { group: textOf(group), version: '', kind: textOf(kind) };
}

function pointAt({ draft, followed }: Referrer, reference: Node, object: Resource): Node {
  const write = (old: Node | undefined, field: 'name' | 'namespace'): Scalar =>
    draft.text(old, () => identityPart(object, field)) as Scalar;
  const name = write(nameIn(reference), 'name');
  followed.set(name, object);
  if (reference.kind !== 'map') return name;
  const named = reference.set('name', name);
  return object.id.namespace ? named.set('namespace', write(reference.get('namespace'), 'namespace')) : named;
}
