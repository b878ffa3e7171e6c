import type { NodePath } from '../yaml/walk.js';
import { type FieldType, fieldType } from './api/field-types.js';
import { apiVersionOf, type Gvk } from './identity.js';

const POD_LISTS: ReadonlySet<string | number> = new Set(['containers', 'initContainers', 'volumes']);

/**
 * What a field takes: the one answer for replacements, vars, patches and `substitute`. In a custom resource it is
 * known for the parts that are Kubernetes' own: metadata, pod templates, containers, volumes and label selectors.
 */
export function typeOfField(type: Gvk, path: NodePath): FieldType | undefined {
  const known = fieldType(apiVersionOf(type), type.kind, path);
  // A chart's values may look like anything, and the chart decides what they take.
  if (known || path.includes('values') || path.includes('valuesObject')) return known;
  const template = path.findLastIndex(
    (key, at) => key === 'template' && (path[at + 1] === 'spec' || path[at + 1] === 'metadata'),
  );
  const list = path.findLastIndex((key, at) => POD_LISTS.has(key) && typeof path[at + 1] === 'number');
  const pod = template >= 0 ? path.slice(template + 1) : list >= 0 ? ['spec', ...path.slice(list)] : undefined;
  const inPod = pod && fieldType('v1', 'Pod', pod);
  return inPod ?? (path.at(-2) === 'matchLabels' ? 'text' : undefined);
}
