import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { setAt, withStringPairs } from '../../resource/metadata.js';
import type { Origin, Transformations } from '../../resource/origin.js';
import type { Resource } from '../../resource/resource.js';
import { fromValue } from '../../yaml/json.js';
import { type MapNode, nodeAt, stringNode } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';
import { isBuildAnnotation } from '../scope/build-annotations.js';
import type { Scope } from '../scope/scope.js';

const OPTIONS = ['originAnnotations', 'transformerAnnotations', 'managedByLabel'];
const ORIGIN = 'config.kubernetes.io/origin';
const TRANSFORMATIONS = 'alpha.config.kubernetes.io/transformations';
/** kustomize's own value, so that switching changes no label. */
const MANAGED_BY = 'kustomize-v5.8.1';

function withoutBlanks(record: object): object {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value));
}

function plain({ path, repo, ref, configuredIn, configuredBy }: Origin): object {
  return withoutBlanks({ path, repo, ref, configuredIn, configuredBy: configuredBy && withoutBlanks(configuredBy) });
}

function annotate(doc: MapNode, key: string, value: object | undefined): MapNode {
  if (!value) return doc;
  return setAt(
    doc,
    ['metadata', 'annotations', key],
    stringNode(writeDocuments([fromValue(value)]), undefined, 'literal'),
  );
}

/** Gives a function that finishes an object's labels and annotations, as the top kustomization's `buildMetadata` asks. */
export function metadataFinisher(scope: Scope): (resource: Resource) => MapNode {
  const entries = scope.fields.scalars('buildMetadata');
  for (const entry of entries.filter(({ text }) => !OPTIONS.includes(text))) {
    scope.warnOf(new KustardError(`buildMetadata takes ${OPTIONS.join(', ')}`, entry, didYouMean(entry.text, OPTIONS)));
  }
  const [origins, steps, managedBy] = OPTIONS.map((option) => entries.some(({ text }) => text === option));
  const isDropped = (key: string): boolean =>
    isBuildAnnotation(key) || (key === ORIGIN && !origins) || (key === TRANSFORMATIONS && !steps);
  return (resource) => {
    let { doc } = resource;
    const { origin, transformations } = resource.state;
    const annotations = nodeAt(doc, 'metadata', 'annotations');
    for (const key of annotations?.kind === 'map' ? annotations.keys.filter(isDropped) : []) {
      doc = setAt(doc, ['metadata', 'annotations', key], undefined);
    }
    if (managedBy || scope.build.request.managedByLabel) {
      doc = setAt(doc, ['metadata', 'labels', 'app.kubernetes.io/managed-by'], stringNode(MANAGED_BY));
    }
    if (origins) doc = annotate(doc, ORIGIN, origin && plain(origin));
    if (steps && transformations) {
      const all: object[] = [];
      for (let step: Transformations | undefined = transformations; step; step = step.earlier)
        all.push(plain(step.origin));
      doc = annotate(doc, TRANSFORMATIONS, all.reverse());
    }
    return withStringPairs(doc, 'annotations');
  };
}
