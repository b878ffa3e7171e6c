import { KustardError } from '../../diagnostics/error.js';
import { type Place, showPlace } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { apiVersionOf, CLUSTER, showIdentity } from '../../kubernetes/identity.js';
import type { Draft, TextChange } from '../../resource/draft.js';
import type { Resource } from '../../resource/resource.js';
import { isRepaired } from '../../settings/repairs.js';
import { isNull, type Scalar, textOf } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';

const OWN_NAMESPACE = [fieldSpec({}, 'metadata/namespace', true)];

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

/** Gives the edit that puts one object into a namespace. */
export function namespaceEdit(
  scope: Scope,
  namespace: Scalar,
  specs: readonly FieldSpec[],
  { unsetOnly, subjects }: NamespaceOptions = DEFAULT_OPTIONS,
): (draft: Draft) => void {
  const change: TextChange = (old) => (unsetOnly && textOf(old) ? undefined : namespace);
  const others = specs.filter(
    ({ path, kind }) => path !== 'metadata/namespace' && !(isBinding(kind) && path === 'subjects/namespace'),
  );
  // Only the core group's Namespace is named by it.
  const outsideCore = others.filter(({ path }) => path !== 'metadata/name');
  const moved = SUBJECTS.get(subjects);

  const moveSubjects = (draft: Draft): void => {
    const list = draft.doc.get('subjects');
    if (!moved || !list || isNull(list)) return;
    if (list.kind !== 'list') throw new KustardError('subjects must be a list', list);
    const next = list.map((subject) => {
      if (subject.kind !== 'map' || textOf(subject.get(moved[0])) !== moved[1]) return subject;
      return subject.set('namespace', draft.text(subject.get('namespace'), change) as Scalar);
    });
    draft.doc = draft.doc.set('subjects', next);
  };

  return (draft) => {
    const { id } = draft.resource;
    const apiVersion = apiVersionOf(id);
    if (!scope.build.catalog.isClusterScoped(apiVersion, id.kind)) draft.setText(OWN_NAMESPACE, change);
    if (isBinding(id.kind)) moveSubjects(draft);
    draft.setText(apiVersion === 'v1' ? others : outsideCore, change);
  };
}

/** kustomize trusts a chart to place its objects, though many leave that to `helm install`. */
function takesNamespace(scope: Scope, resource: Resource, place: Place): boolean {
  const { id } = resource;
  if (id.namespace || id.effectiveNamespace === CLUSTER || scope.build.catalog.isClusterWide(id)) return false;
  const repair = 'chart-namespace';
  if (scope.repairs(repair) || isRepaired(resource.settings, repair)) return true;
  const message = `a chart prints ${showIdentity(id)} without a namespace, and it does not get this one, as in kustomize`;
  scope.build.warn({ code: 'fault', message, place, repair }, `${repair} ${showPlace(place)}`);
  return false;
}

export function setNamespace(
  scope: Scope,
  namespace: Scalar,
  specs: readonly FieldSpec[],
  options?: NamespaceOptions,
): Transform {
  const edit = namespaceEdit(scope, namespace, specs, options);
  const cause = { step: 'namespace', place: namespace } as const;
  return (set) => {
    if (!namespace.text) return;
    for (const resource of set) {
      if (resource.state.fromHelm && !takesNamespace(scope, resource, namespace)) continue;
      resource.remember();
      const { fromHelm, chartNamespace } = resource.state;
      // An object stays with the others of its release, which a chart's own namespace holds in place.
      const own = fromHelm && chartNamespace?.text !== namespace.text ? chartNamespace : undefined;
      if (fromHelm && !own) resource.note({ fromHelm: false });
      scope.write(set, resource, cause, own ? (draft) => draft.setText(OWN_NAMESPACE, () => own) : edit);
    }
    set.checkCollisions();
  };
}
