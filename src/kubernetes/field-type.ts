import type { NodePath } from '../yaml/walk.js';
import { type FieldType, fieldType } from './api/field-types.js';
import { apiVersionOf, type Gvk } from './identity.js';

/**
 * What a field takes: the one answer for replacements, vars, patches and `substitute`. In a custom resource it is
 * known for the parts that are Kubernetes' own: metadata, pod templates and label selectors.
 */
export function typeOfField(type: Gvk, path: NodePath): FieldType | undefined {
  const known = fieldType(apiVersionOf(type), type.kind, path);
  // A chart's values may look like anything, and the chart decides what they take.
  if (known || path.includes('values') || path.includes('valuesObject')) return known;
  const template = path.findLastIndex(
    (key, at) => key === 'template' && (path[at + 1] === 'spec' || path[at + 1] === 'metadata'),
  );
  const inPod = template < 0 ? undefined : fieldType('v1', 'Pod', path.slice(template + 1));
  return inPod ?? (path.at(-2) === 'matchLabels' ? 'text' : undefined);
}
