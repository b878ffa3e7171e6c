import { groupBy, remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import {
  type CustomReference,
  customReferences,
  isClusterWide,
  withRollouts,
} from '../../kubernetes/fields/crd-aware.js';
import type { FieldConfig } from '../../kubernetes/fields/field-config.js';
import type { FieldSpec } from '../../kubernetes/fields/field-spec.js';
import { CLUSTER, fitsGvk, type Gvk, showIdentity, splitApiVersion, typeKey } from '../../kubernetes/identity.js';
import { showAll } from '../../resource/describe.js';
import { Draft } from '../../resource/draft.js';
import { nearestCopies } from '../../resource/local-copies.js';
import { editField, type FieldEdit } from '../../resource/paths/edit-field.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { isNull, itemsOf, type MapNode, type Node, nodeAt, type Scalar, stringNode, textOf } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { type Question, ReferralIndex } from './referral-index.js';

/** A field of one kind of object, and the kinds whose names it may hold. */
interface Rule {
  readonly field: FieldSpec;
  readonly targets: readonly Gvk[];
}

interface Rules {
  readonly standard: readonly Rule[];
  readonly custom: readonly CustomReference[];
}

function rulesFor(build: BuildContext, { originalId, settings }: Resource, config: FieldConfig): Rules {
  const crdAware = settings['crd-aware'];
  const uses = (crdAware ? withRollouts(config) : config).nameReference.flatMap(({ referrers, group, version, kind }) =>
    referrers
      .filter((field) => fitsGvk(originalId, field))
      .map((field) => ({ field, target: { group, version, kind } })),
  );
  const standard = Array.from(groupBy(uses, ({ field }) => field.path).values(), (group) => ({
    field: (group[0] as (typeof uses)[number]).field,
    targets: group.map(({ target }) => target),
  }));
  return {
    standard,
    custom: crdAware
      ? build.once(customReferences, 0, customReferences).filter(({ field }) => fitsGvk(originalId, field))
      : [],
  };
}

/** Gives each reference to an object the name that the object has in the end. */
export function followReferences(build: BuildContext, set: ResourceSet, config: FieldConfig): void {
  const index = new ReferralIndex(set);
  const rulesByType = new Map<string, Rules>();
  const revised = Array.from(set, (resource) => {
    build.checkpoint(resource.place);
    const rules = remembered(rulesByType, `${typeKey(resource.originalId)} ${resource.settings['crd-aware']}`, () =>
      rulesFor(build, resource, config),
    );
    const draft = new Draft(resource, { step: 'reference', place: NOWHERE }, build, resource.settings);
    new Referrer(draft, resource, index, set).follow(rules);
    return draft;
  });
  for (const draft of revised) set.commit(draft);
}

class Referrer {
  readonly #subjectNamespaces: string[];
  /** A field may have both a custom and a standard rule, and must not follow the name that the first one wrote. */
  #followed: Set<Node | undefined> | undefined;

  constructor(
    private readonly draft: Draft,
    private readonly resource: Resource,
    private readonly index: ReferralIndex,
    private readonly set: ResourceSet,
  ) {
    const subjects = resource.id.kind === 'RoleBinding' ? itemsOf(resource.doc.get('subjects')) : [];
    const effectiveNamespaces = subjects
      .filter((one) => textOf(nodeAt(one, 'kind')) === 'ServiceAccount')
      .map((one) => nodeAt(one, 'namespace'));
    const blank = effectiveNamespaces.find(isNull);
    if (blank) throw new KustardError(`a subject of ${showIdentity(resource.id)} has a blank namespace`, blank);
    this.#subjectNamespaces = effectiveNamespaces
      .filter((effectiveNamespace) => effectiveNamespace !== undefined)
      .map(textOf);
  }

  follow({ standard, custom }: Rules): void {
    const { draft } = this;
    const each = (field: FieldSpec, edit: (node: Node) => Node): void => {
      const editAll: FieldEdit = (node) => (node?.kind === 'list' ? node.map(edit) : node && edit(node));
      draft.doc = editField(draft.doc, field, false, editAll);
    };
    for (const reference of custom) each(reference.field, (node) => this.#followCustom(node, reference));
    for (const rule of standard) each(rule.field, (node) => this.#followStandard(node, rule));
  }

  #followStandard(node: Node, { field, targets }: Rule): Node {
    const name = node.kind === 'map' ? node.get('name') : node;
    if (!name || node.kind === 'list') {
      throw new KustardError(
        `${field.path} of ${showIdentity(this.resource.id)} must hold a name, or a map with one`,
        node,
      );
    }
    if (name.kind !== 'scalar' || isNull(name) || this.#followed?.has(name)) return node;
    const linked = this.#linkedObject(name);
    if (linked && targets.some((target) => fitsGvk(linked.id, target))) return pointAt(this.draft, node, linked, true);
    if (!this.index.knows(name.text)) return node;
    const alsoFits = field.path.endsWith('roleRef/name') ? roleRefKind(this.resource.doc) : undefined;
    return targets.reduce((current: Node, target) => {
      const namespace = nodeAt(current, 'namespace');
      const question = {
        name: textOf(current.kind === 'map' ? current.get('name') : current),
        target,
        alsoFits,
        namespace: namespace?.kind === 'scalar' ? namespace.text : undefined,
        effectiveNamespace: this.resource.id.effectiveNamespace,
        subjectNamespaces: this.#subjectNamespaces,
      };
      const referral = this.#only(
        this.index.find(question, this.resource),
        question.name,
        current,
        current.kind === 'map',
      );
      return referral ? pointAt(this.draft, current, referral, true) : current;
    }, node);
  }

  /** These references say which kind they mean, and name a namespace only when it is not the referrer's. */
  #followCustom(node: Node, { target: usual, only, beside }: CustomReference): Node {
    const key = beside?.key ?? 'name';
    const name = node.kind === 'map' ? node.get(key) : node;
    const kind = (node.kind === 'map' && (beside?.kindOf(node) ?? textOf(node.get('kind')))) || usual.kind;
    if (name?.kind !== 'scalar' || name.links || !kind) return node;
    if (only && textOf(nodeAt(node, 'kind')) !== usual.kind) return node;
    const group = textOf(nodeAt(node, 'group')) || splitApiVersion(textOf(nodeAt(node, 'apiVersion'))).group;
    const target = {
      group: group === 'core' ? '' : group || (kind === usual.kind ? usual.group : ''),
      version: '',
      kind,
    };
    const namespace = textOf(nodeAt(node, 'namespace')) || undefined;
    const anywhere = namespace !== undefined || isClusterWide(target) || isClusterWide(this.resource.id);
    const effectiveNamespace = anywhere ? CLUSTER : this.resource.id.effectiveNamespace;
    const found = this.#findCustom({ name: name.text, target, namespace, effectiveNamespace, subjectNamespaces: [] });
    const referral = this.#only(found, name.text, node, namespace !== undefined);
    if (!referral) return node;
    const pointed = pointAt(this.draft, node, referral, namespace !== undefined, key);
    this.#followed ??= new Set();
    if (referral.id.name !== name.text) this.#followed.add(pointed.kind === 'map' ? pointed.get(key) : pointed);
    return pointed;
  }

  /** A spelt-out namespace is where the object began, or else where it is now. Of several, the referrer's own branch wins. */
  #findCustom(question: Question): readonly Resource[] {
    const { namespace: effectiveNamespace } = question;
    const found = this.index.find(question, this.resource);
    if (found.length > 1) return nearestCopies(found, this.resource.layer);
    if (found.length === 1 || effectiveNamespace === undefined) return found;
    return this.index.find({ ...question, namespace: undefined, effectiveNamespace }, this.resource);
  }

  /** The object whose name a replacement wrote as this whole value. */
  #linkedObject({ links, text }: Scalar): Resource | undefined {
    const object = links?.find(({ start, end }) => start === 0 && end === text.length)?.object as Resource | undefined;
    return object && this.set.has(object) ? object : undefined;
  }

  #only(found: readonly Resource[], name: string, reference: Node, withNamespace: boolean): Resource | undefined {
    const [first] = found;
    const differs = ({ id }: Resource): boolean =>
      id.name !== first?.id.name || (withNamespace && id.namespace !== first.id.namespace);
    if (!found.some(differs)) return first;
    const reason = `${showIdentity(this.resource.id)} refers to ${name}, which could be any of ${showAll(found)}`;
    throw new KustardError(
      reason,
      reference,
      'Give those objects different names, or refer to one by its current name.',
    );
  }
}

function roleRefKind(doc: MapNode): Gvk | undefined {
  const [group, kind] = [nodeAt(doc, 'roleRef', 'apiGroup'), nodeAt(doc, 'roleRef', 'kind')];
  return group && kind && { group: textOf(group), version: '', kind: textOf(kind) };
}

function pointAt(draft: Draft, reference: Node, { id, doc }: Resource, withNamespace: boolean, key = 'name'): Node {
  const write = (old: Node | undefined, field: 'name' | 'namespace'): Scalar =>
    draft.text(old, () => stringNode(id[field], nodeAt(doc, 'metadata', field) ?? doc)) as Scalar;
  if (reference.kind !== 'map') return write(reference, 'name');
  const named = reference.set(key, write(reference.get(key), 'name'));
  return withNamespace && id.namespace ? named.set('namespace', write(reference.get('namespace'), 'namespace')) : named;
}
