import { addTo, groupBy, remembered } from '../../../collections/groups.js';
import { projectOf } from '../../../kubernetes/custom/projects.js';
import type { GroupKind } from '../../../kubernetes/fields/reference-row.js';
import { CLUSTER, type Identity, identityKey } from '../../../kubernetes/identity.js';
import type { Catalog } from '../../../kubernetes/merging/catalog.js';
import type { Reference } from '../../../kubernetes/references/reference.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { Candidates } from './candidates.js';

/** The objects of one group and kind that references know by one name. */
class Namesakes {
  readonly type: GroupKind;
  readonly all: Candidates;
  readonly #byNamespace = new Map<'now' | 'ever', Map<string, Candidates>>();

  constructor(
    private readonly set: ResourceSet,
    members: readonly Resource[],
  ) {
    this.type = (members[0] as Resource).id;
    this.all = new Candidates(set, members);
  }

  within(namespace: string, when: 'now' | 'ever'): Candidates | undefined {
    const index = remembered(this.#byNamespace, when, () => {
      const groups = new Map<string, Resource[]>();
      for (const member of this.all.members) {
        const ids = when === 'now' ? [member.id] : [member.id, ...member.earlierIds];
        for (const one of new Set(ids.map((id) => id.effectiveNamespace))) addTo(groups, one, member);
      }
      return new Map(Array.from(groups, ([one, members]) => [one, new Candidates(this.set, members)]));
    });
    return index.get(namespace);
  }
}

/**
 * Finds the objects that references mean, among all of a build's: unlike kustomize, also among those that kept their
 * names. Each index is made when it is first needed.
 */
export class NamedObjects {
  #byName: Map<string, Resource[]> | undefined;
  #printed: Map<string, Resource> | undefined;
  #withoutHash: Map<string, Resource> | undefined;
  #untouchedNames: Set<string> | undefined;
  readonly #namesakes = new Map<string, readonly Namesakes[]>();

  constructor(
    private readonly set: ResourceSet,
    private readonly catalog: Catalog,
  ) {}

  /** The objects that fit best. More than one means that the reference is ambiguous. */
  meantBy({ name, namespace, mayMean }: Reference, referrer: Resource): readonly Resource[] {
    return this.#named(name.text)
      .filter(({ type }) => mayMean(type))
      .flatMap((namesakes) => this.#closest(namesakes, namespace?.text, referrer))
      .map((found) => this.realFor(found));
  }

  /** An object that no step has moved or renamed, and that the referrer means rather than the one kustomize chose. */
  overlooked(name: string, chosen: Resource, referrer: Resource): Resource | undefined {
    this.#untouchedNames ??= new Set([...this.set].filter(isUntouched).map(({ id }) => id.name));
    if (!this.#untouchedNames.has(name)) return undefined;
    const [best, second] = this.#beside(chosen.id, name)?.closestTo(referrer) ?? [];
    return best && !second && isUntouched(best) && !best.isLocal ? best : undefined;
  }

  /** The printed object that a local one stands in for, or else the object itself. */
  realFor(object: Resource): Resource {
    if (!object.isLocal) return object;
    const keyOf = ({ id, state }: Resource): string => identityKey({ ...id, name: state.nameWithoutHash ?? id.name });
    this.#withoutHash ??= new Map(this.#real().map((real) => [keyOf(real), real]));
    return this.#withoutHash.get(keyOf(object)) ?? object;
  }

  /** A printed object of the same kind and namespace that references know by this name too. */
  realNamesake({ id }: Resource, name: string): Resource | undefined {
    return this.#beside(id, name)?.members.find((member) => !member.isLocal);
  }

  /** Whether the output has an object like this one, but with another name and perhaps namespace. */
  isPrinted({ id }: Resource, name: string, effectiveNamespace = id.effectiveNamespace): boolean {
    this.#printed ??= new Map(this.#real().map((real) => [real.idKey, real]));
    return this.#printed.has(identityKey({ ...id, name, effectiveNamespace }));
  }

  #beside({ kind, group, effectiveNamespace }: Identity, name: string): Candidates | undefined {
    const namesakes = this.#named(name).find(({ type }) => type.kind === kind && type.group === group);
    return namesakes?.within(effectiveNamespace, 'now');
  }

  #real(): Resource[] {
    return [...this.set].filter((resource) => !resource.isLocal);
  }

  #named(name: string): readonly Namesakes[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const resource of this.set) {
        const ids = isUntouched(resource) ? [resource.id] : resource.earlierIds;
        for (const one of new Set(ids.map((id) => id.name))) addTo(this.#byName, one, resource);
      }
    }
    const named = this.#byName.get(name) ?? [];
    return remembered(this.#namesakes, name, () =>
      Array.from(
        groupBy(named, ({ id }) => `${id.group} ${id.kind}`).values(),
        (same) => new Namesakes(this.set, same),
      ),
    );
  }

  #closest(namesakes: Namesakes, namespace: string | undefined, referrer: Resource): readonly Resource[] {
    const among = (candidates: Candidates | undefined): readonly Resource[] => candidates?.closestTo(referrer) ?? [];
    const { type, all } = namesakes;
    const isClusterWide = this.catalog.isClusterWide(type) || all.members[0]?.id.effectiveNamespace === CLUSTER;
    // Other projects' kinds, such as a ClusterIssuer of their own, say it in their names.
    if (isClusterWide || /Cluster[A-Z]/.test(type.kind)) return among(all);
    if (namespace !== undefined) return among(namesakes.within(namespace, 'ever'));
    const { id, layer } = referrer;
    const beside = namesakes.within(id.effectiveNamespace, 'now');
    if (id.effectiveNamespace !== CLUSTER && !this.catalog.isClusterWide(id)) return among(beside);
    const controller = projectOf(id.group)?.controllerNamespace;
    if (!controller) return among(beside ?? all);
    // The controller may run elsewhere, but hardly in the namespace of a kustomization that knows nothing of the referrer.
    const isAbove = (object: Resource): boolean => object.layer.host.sharedDepth(layer) === object.layer.host.depth;
    const likely = namesakes.within(controller, 'now') ?? beside;
    return likely ? among(likely) : among(all).filter(isAbove);
  }
}

function isUntouched({ earlierIds }: Resource): boolean {
  return earlierIds.length === 0;
}
