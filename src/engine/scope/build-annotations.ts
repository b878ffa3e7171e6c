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
import type { Scope } from './scope.js';

const INTERNAL = 'internal.config.kubernetes.io/';

const BUILD_ANNOTATIONS = new Set([
  ...`path index id seqindent annotations-migration-resource-id helm-generated refBy previousKinds previousNames
    previousNamespaces prefixes suffixes allowNameChange allowKindChange generatorBehavior needsHashSuffix`
    .split(/\s+/)
    .map((name) => INTERNAL + name),
  'config.kubernetes.io/path',
  'config.kubernetes.io/index',
  'config.k8s.io/id',
]);

export function isBuildAnnotation(annotation: string): boolean {
  return BUILD_ANNOTATIONS.has(annotation);
}

export function adoptBuildAnnotations(resource: Resource): void {
  const { doc, id } = resource;
  const annotations = nodeAt(doc, 'metadata', 'annotations');
  if (annotations?.kind !== 'map' || !annotations.keys.some(isBuildAnnotation)) return;
  const read = (name: string): string[] => pairValue(doc, 'annotations', INTERNAL + name)?.split(',') ?? [];
  const [kinds, namespaces] = [read('previousKinds'), read('previousNamespaces')];
  const earlierIds = read('previousNames').map((name, index) => {
    const namespace = namespaces[index] || id.effectiveNamespace;
    return {
      ...id,
      name,
      kind: kinds[index] ?? id.kind,
      namespace,
      effectiveNamespace: id.effectiveNamespace === CLUSTER ? CLUSTER : namespace,
    };
  });
  const fromHelm = read('helm-generated')[0] === 'true';
  resource.note({ earlierIds, prefixes: read('prefixes'), suffixes: read('suffixes'), fromHelm });
  adoptHashAnnotation(resource, doc);
}

/** People write this one by hand, in an object or in a patch, to turn the hash on or off. */
export function adoptHashAnnotation(resource: Resource, doc: MapNode): void {
  const text = pairValue(doc, 'annotations', `${INTERNAL}needsHashSuffix`);
  if (text !== undefined) resource.note({ wantsHash: text === 'enabled' });
}

/** For a step that replaces all annotations, but after which kustomize restores those of its own that renames need. */
export function loseOrigin(resource: Resource): void {
  resource.note({ origin: undefined, transformations: undefined });
}

/** For a step that replaces all of an object's annotations, and with them all that kustomize knows about it. */
export function loseBuildAnnotations(scope: Scope, resource: Resource, place: Place): void {
  const repair = 'replaced-annotations';
  if (scope.repairs(repair)) return;
  const { id, state } = resource;
  if (state.wantsHash || state.earlierIds.some(({ name }) => name !== id.name)) {
    const lost = state.wantsHash ? 'gets no hash' : 'is no longer found by its earlier names';
    const message = `all annotations are replaced, so ${showIdentity(id)} ${lost}, as in kustomize`;
    scope.build.warn({ code: 'skipped', message, place, hint: 'Set or remove the annotations one by one.', repair });
  }
  loseOrigin(resource);
  resource.note({ earlierIds: [], prefixes: [], suffixes: [], wantsHash: false, fromHelm: false });
}

/** For a step that copies all of an object's annotations into a field. */
export function warnOfCopiedState(build: BuildContext, place: Place, field: string | undefined): void {
  const message = 'kustomize would also copy the annotations that it keeps for itself during a build';
  build.warn({ code: 'kept', message, place, field });
}
