import { type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { type PodSpec, podSpecsIn } from '../custom/pod-specs.js';
import { PROJECTS, projectOf } from '../custom/projects.js';
import type { FieldPath, ReferenceRow } from '../fields/reference-row.js';
import { podSpecPath } from '../fields/table.js';
import { splitApiVersion } from '../identity.js';
import { isBuiltinGroup } from '../merging/scopes.js';
import { COMMON_POD_ROWS, MISSED_POD_ROWS, MISSED_ROWS } from './builtin-rows.js';
import { readRow } from './read-row.js';
import type { Needs, Reference } from './reference.js';
import { namesInRules } from './role-rules.js';
import { eachMatch } from './row-paths.js';

/** kustomize follows all the common references in the pods of these kinds, and only some in those of the others. */
const WORKLOADS = ['Pod', 'Deployment', 'DaemonSet', 'StatefulSet', 'Job', 'CronJob'];
const OTHER_WORKLOADS = ['ReplicaSet', 'ReplicationController', 'PodTemplate'];

export function isFor({ from }: ReferenceRow, kind: string): boolean {
  return from === undefined || (from.includes(kind) && from.split(' ').includes(kind));
}

function podSpecAt(doc: MapNode, where: string | undefined): PodSpec[] {
  const path = where?.split('/');
  const node = path && nodeAt(doc, ...path);
  return path && node?.kind === 'map' ? [{ path, node }] : [];
}

/** The references in an object that kustomize does not follow, or follows without a look at their kind. */
export function knownReferences(doc: MapNode): Reference[] {
  const kind = textOf(doc.get('kind'));
  const { group } = splitApiVersion(textOf(doc.get('apiVersion')));
  const found = new Map<string, Reference[]>();
  const read = (rows: readonly ReferenceRow[] | undefined, needs: Needs, root = doc, start: FieldPath = []): void => {
    for (const row of rows ?? []) {
      if (!isFor(row, kind)) continue;
      for (const path of row.at) {
        eachMatch(root, start, path, (match) => {
          const references = readRow(row, match, needs);
          const key = references[0]?.name.path.join('\n');
          if (key && !found.has(key)) found.set(key, references);
        });
      }
    }
  };

  if (isBuiltinGroup(group)) {
    const isOther = OTHER_WORKLOADS.includes(kind);
    for (const { node, path } of isOther || WORKLOADS.includes(kind) ? podSpecAt(doc, podSpecPath(kind)) : []) {
      if (isOther) read(COMMON_POD_ROWS, 'reference-fields', node, path);
      read(MISSED_POD_ROWS, 'reference-fields', node, path);
    }
    read(MISSED_ROWS, 'reference-fields');
  } else {
    const project = projectOf(group);
    const listed = project?.podSpecs && Object.hasOwn(project.podSpecs, kind) ? project.podSpecs[kind] : undefined;
    for (const { node, path } of listed ? podSpecAt(doc, listed) : podSpecsIn(doc)) {
      read(COMMON_POD_ROWS, 'crd-aware', node, path);
      read(MISSED_POD_ROWS, 'crd-aware', node, path);
    }
    read(project?.references, 'crd-aware');
  }
  if (nodeAt(doc, 'metadata', 'annotations')) for (const { annotations } of PROJECTS) read(annotations, 'crd-aware');
  const inRules = isBuiltinGroup(group) && (kind === 'Role' || kind === 'ClusterRole') ? namesInRules(doc) : [];
  return [...[...found.values()].flat(), ...inRules];
}
