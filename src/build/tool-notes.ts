/**
 * kustomize keeps its build state in annotations, and strips them at the end. A file that was saved halfway through a
 * pipeline may have some. kustard reads them once into typed fields, never writes them, and strips them too.
 */
import { CLUSTER } from '../resource/identity.js';
import { pairValue } from '../resource/metadata.js';
import type { Resource } from '../resource/resource.js';
import { nodeAt } from '../yaml/tree.js';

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

export function isToolNote(annotation: string): boolean {
  return NOTES.has(annotation);
}

export function adoptToolNotes(resource: Resource): void {
  const { doc, id } = resource;
  const annotations = nodeAt(doc, 'metadata', 'annotations');
  if (annotations?.kind !== 'map' || !annotations.keys.some(isToolNote)) return;
  const note = (name: string): string[] => pairValue(doc, 'annotations', INTERNAL + name)?.split(',') ?? [];
  const [kinds, namespaces] = [note('previousKinds'), note('previousNamespaces')];
  resource.earlierIds = note('previousNames').map((name, index) => {
    const namespace = namespaces[index] || id.space;
    return { ...id, name, kind: kinds[index] ?? id.kind, namespace, space: id.space === CLUSTER ? CLUSTER : namespace };
  });
  resource.prefixes = note('prefixes');
  resource.suffixes = note('suffixes');
  resource.wantsHash = note('needsHashSuffix')[0] === 'enabled';
  resource.fromHelm = note('helm-generated')[0] === 'true';
}
