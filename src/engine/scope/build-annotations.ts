/**
 * kustomize keeps its build state in annotations, and strips them at the end. A file that was saved halfway through a
 * pipeline may have some. kustard reads them once into typed fields, never writes them, and strips them too.
 */

import type { Place } from '../../diagnostics/place.js';
import { CLUSTER, showIdentity } from '../../kubernetes/identity.js';
import { pairValue } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import type { MapNode } from '../../yaml/tree.js';
import { nodeAt } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';

const INTERNAL = 'internal.config.kubernetes.io/';

const NOTES = new Set([
  ...`path index id seqindent annotations-migration-resource-id helm-generated refBy previousKinds previousNames
    previousNamespaces prefixes suffixes allowNameChange allowKindChange generatorBehavior needsHashSuffix`
    .split(/\s+/)
    .map((name) => INTERNAL + name),
  'config.kubernetes.io/path',
  'config.kubernetes.io/index',
  'config.k8s.io/id',
]);

export function isBuildAnnotation(annotation: string): boolean {
  return NOTES.has(annotation);
}

export function adoptBuildAnnotations(resource: Resource): void {
  const { doc, id } = resource;
  const annotations = nodeAt(doc, 'metadata', 'annotations');
  if (annotations?.kind !== 'map' || !annotations.keys.some(isBuildAnnotation)) return;
  const note = (name: string): string[] => pairValue(doc, 'annotations', INTERNAL + name)?.split(',') ?? [];
  const [kinds, namespaces] = [note('previousKinds'), note('previousNamespaces')];
  resource.earlierIds = note('previousNames').map((name, index) => {
    const namespace = namespaces[index] || id.effectiveNamespace;
    return {
      ...id,
      name,
      kind: kinds[index] ?? id.kind,
      namespace,
      effectiveNamespace: id.effectiveNamespace === CLUSTER ? CLUSTER : namespace,
    };
  });
  resource.prefixes = note('prefixes');
  resource.suffixes = note('suffixes');
  adoptHashAnnotation(resource, doc);
  resource.fromHelm = note('helm-generated')[0] === 'true';
}

/** People write this note by hand, in an object or in a patch, to turn the hash on or off. */
export function adoptHashAnnotation(resource: Resource, doc: MapNode): void {
  const note = pairValue(doc, 'annotations', `${INTERNAL}needsHashSuffix`);
  if (note !== undefined) resource.wantsHash = note === 'enabled';
}

/** For a step that replaces all of an object's annotations, and with them all that kustomize knows about it. */
export function loseBuildAnnotations(build: BuildContext, resource: Resource, place: Place): void {
  const { id, wantsHash, earlierIds } = resource;
  if (wantsHash || earlierIds.some(({ name }) => name !== id.name)) {
    const lost = wantsHash ? 'gets no hash' : 'is no longer found by its earlier names';
    const message = `all annotations are replaced, so ${showIdentity(id)} ${lost}, as in kustomize`;
    build.warn({ code: 'skipped', message, place, hint: 'Set or remove the annotations one by one.' });
  }
  resource.forgetOrigin();
  resource.earlierIds = [];
  resource.prefixes = [];
  resource.suffixes = [];
  resource.wantsHash = false;
  resource.fromHelm = false;
}
