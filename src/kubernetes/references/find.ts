import { groupBy } from '../../collections/groups.js';
import { type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import type { NodePath } from '../../yaml/walk.js';
import { type PodSpec, podSpecsIn } from '../custom/pod-specs.js';
import { PROJECTS, projectOf } from '../custom/projects.js';
import type { ReferenceRow } from '../fields/reference-row.js';
import { podSpecPath } from '../fields/table.js';
import { splitApiVersion } from '../identity.js';
import { isBuiltinGroup } from '../merging/scopes.js';
import { COMMON_POD_ROWS, MISSED_POD_ROWS, MISSED_ROWS } from './builtin-rows.js';
import { readRow } from './read-row.js';
import type { Needs, Reference } from './reference.js';
import { namesInRules } from './role-rules.js';
import { pathsFor } from './row-table.js';

/** kustomize follows all the common references in the pods of these kinds, and only some in those of the others. */
const WORKLOADS = ['Pod', 'Deployment', 'DaemonSet', 'StatefulSet', 'Job', 'CronJob'];
const OTHER_WORKLOADS = ['ReplicaSet', 'ReplicationController', 'PodTemplate'];

const ANNOTATION_ROWS = PROJECTS.flatMap(({ annotations = [] }) => annotations);

function podSpecAt(doc: MapNode, where: string | undefined): PodSpec[] {
  const path = where?.split('/');
  const node = path && nodeAt(doc, ...path);
  return path && node?.kind === 'map' ? [{ path, node }] : [];
}

/** The references in an object that kustomize does not follow, or follows without a look at their kind. */
export function knownReferences(doc: MapNode): Reference[] {
  const kind = textOf(doc.get('kind'));
  const { group } = splitApiVersion(textOf(doc.get('apiVersion')));
  const found: Reference[] = [];
  const read = (rows: readonly ReferenceRow[], needs: Needs, root = doc, start: NodePath = []): void => {
    const matches: { rank: number; references: Reference[] }[] = [];
    pathsFor(rows, kind).each(root, start, (match, { row, rank }) => {
      matches.push({ rank, references: readRow(row, match, needs) });
    });
    for (const { references } of matches.sort((a, b) => a.rank - b.rank)) for (const one of references) found.push(one);
  };

  if (isBuiltinGroup(group)) {
    const isOther = OTHER_WORKLOADS.includes(kind);
    for (const { node, path } of isOther || WORKLOADS.includes(kind) ? podSpecAt(doc, podSpecPath(kind)) : []) {
      if (isOther) read(COMMON_POD_ROWS, 'reference-fields', node, path);
      read(MISSED_POD_ROWS, 'reference-fields', node, path);
    }
    read(MISSED_ROWS, 'reference-fields');
    if (kind === 'Role' || kind === 'ClusterRole') for (const name of namesInRules(doc)) found.push(name);
  } else {
    const project = projectOf(group);
    const listed = project?.podSpecs && Object.hasOwn(project.podSpecs, kind) ? project.podSpecs[kind] : undefined;
    for (const { node, path } of listed ? podSpecAt(doc, listed) : podSpecsIn(doc)) {
      read(COMMON_POD_ROWS, 'crd-aware', node, path);
      read(MISSED_POD_ROWS, 'crd-aware', node, path);
    }
    if (project) read(project.references, 'crd-aware');
  }
  read(ANNOTATION_ROWS, 'crd-aware');
  if (found.length < 2) return found;
  // Where two rows fit one name, the first counts.
  const byPlace = groupBy(found, ({ name }) => `${name.path.join('\n')} ${name.start}`);
  return Array.from(byPlace.values(), ([first]) => first as Reference);
}
