import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { apiVersionOf } from '../../kubernetes/identity.js';
import { overwrite } from '../../resource/overwrite.js';
import { editField, editFields, type FieldEdit } from '../../resource/paths/edit-field.js';
import type { Resource } from '../../resource/resource.js';
import { isNull, type MapNode, type Scalar, textOf } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';
import { singleValue } from './single-value.js';

const OWN_NAMESPACE = fieldSpec({}, 'metadata/namespace', true);

/** Which subjects of a role binding move, as a field and the value that it must have. */
const SUBJECTS = new Map<string, readonly [string, string] | undefined>([
  ['defaultOnly', ['name', 'default']],
  ['allServiceAccounts', ['kind', 'ServiceAccount']],
  ['none', undefined],
]);

interface NamespaceOptions {
  readonly unsetOnly: boolean;
  readonly subjects: string;
}

const DEFAULT_OPTIONS: NamespaceOptions = { unsetOnly: false, subjects: 'defaultOnly' };

export function readNamespaceOptions(fields: Fields<'unsetOnly' | 'setRoleBindingSubjects'>): NamespaceOptions {
  const subjects = fields.text('setRoleBindingSubjects') || DEFAULT_OPTIONS.subjects;
  if (!SUBJECTS.has(subjects)) {
    const reason = `setRoleBindingSubjects must be one of ${[...SUBJECTS.keys()].join(', ')}`;
    throw new KustardError(reason, fields.place('setRoleBindingSubjects'), didYouMean(subjects, SUBJECTS.keys()));
  }
  return { unsetOnly: fields.flag('unsetOnly'), subjects };
}

function isBinding(kind: string): boolean {
  return kind === 'RoleBinding' || kind === 'ClusterRoleBinding';
}

/** Gives a function that puts one object into a namespace. */
export function namespaceWriter(
  scope: Scope,
  namespace: Scalar,
  specs: readonly FieldSpec[],
  { unsetOnly, subjects }: NamespaceOptions = DEFAULT_OPTIONS,
): (resource: Resource) => MapNode {
  const write: FieldEdit = (node) => {
    const old = singleValue(node, 'the namespace');
    return unsetOnly && textOf(old) ? old : overwrite(old, namespace.text, namespace);
  };
  const others = specs.filter(
    ({ path, kind }) => path !== OWN_NAMESPACE.path && !(isBinding(kind) && path === 'subjects/namespace'),
  );
  // Only the core group's Namespace is named by it.
  const outsideCore = others.filter(({ path }) => path !== 'metadata/name');
  const moved = SUBJECTS.get(subjects);

  const withSubjects = (doc: MapNode): MapNode => {
    const list = doc.get('subjects');
    if (!moved || !list || isNull(list)) return doc;
    if (list.kind !== 'list') throw new KustardError('subjects must be a list', list);
    const next = list.map((subject) => {
      if (subject.kind !== 'map' || textOf(subject.get(moved[0])) !== moved[1]) return subject;
      return subject.set('namespace', write(subject.get('namespace')) as Scalar);
    });
    return doc.set('subjects', next);
  };

  return ({ id, doc }) => {
    const apiVersion = apiVersionOf(id);
    const placed = scope.build.catalog.isClusterScoped(apiVersion, id.kind)
      ? doc
      : editField(doc, OWN_NAMESPACE, true, write);
    const bound = isBinding(id.kind) ? withSubjects(placed) : placed;
    const { sharedLabels } = scope.build;
    return sharedLabels.settle(
      editFields(bound, id, apiVersion === 'v1' ? others : outsideCore, true, sharedLabels.reaching(write)),
    );
  };
}

export function setNamespace(
  scope: Scope,
  namespace: Scalar,
  specs: readonly FieldSpec[],
  options?: NamespaceOptions,
): Transform {
  const place = namespaceWriter(scope, namespace, specs, options);
  const cause = { step: 'namespace', place: namespace } as const;
  return (set) => {
    if (!namespace.text) return;
    for (const resource of set) {
      if (resource.fromHelm) continue;
      resource.remember();
      set.update(resource, place(resource), cause);
    }
    set.checkCollisions();
  };
}
