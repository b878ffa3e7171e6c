import { addTo, groupBy, remembered } from '../../../collections/groups.js';
import { CLUSTER, fitsGvk, type Gvk } from '../../../kubernetes/identity.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { Candidates } from './candidates.js';

/** What a reference says about the object that it means. */
export interface Question {
  readonly name: string;
  readonly target: Gvk;
  /** What a roleRef's own apiGroup and kind say. */
  readonly alsoFits?: Gvk | undefined;
  /** The namespace that the reference spells out. */
  readonly namespace?: string | undefined;
  /** The referrer's namespace, or CLUSTER to look in all. */
  readonly effectiveNamespace: string;
  /** The namespaces of a RoleBinding's subjects, in which it may find service accounts. */
  readonly subjectNamespaces: readonly string[];
}

/** For this many objects of one name, an index costs more than a look at each. */
const FEW = 8;

/** Whether objects come from one base that is included several times. Others of one name stay ambiguous, as in kustomize. */
function areWrittenOnce(objects: readonly Resource[]): boolean {
  return new Set(objects.map(({ place }) => `${place.source?.name} ${place.offset}`)).size === 1;
}

/** Finds the objects that references mean as kustomize does, by the names that they had before. */
export class EarlierNames {
  readonly #byName = new Map<string, Resource[]>();
  readonly #groups = new Map<string, Map<string, Resource[]>>();
  /** The namespaces in which objects are now, really and as written, by the one in which they began. */
  readonly #moves = new Map<string, { effective: Set<string>; written: Set<string> }>();
  readonly #answers = new Map<string, Candidates>();

  constructor(
    private readonly set: ResourceSet,
    isPlaceholder: (resource: Resource) => boolean,
  ) {
    for (const resource of set) {
      for (const name of new Set(resource.earlierIds.map((id) => id.name))) addTo(this.#byName, name, resource);
      // A local copy beside the real object must not change where other references look.
      if (isPlaceholder(resource)) continue;
      const moves = remembered(this.#moves, resource.originalId.effectiveNamespace, () => ({
        effective: new Set<string>(),
        written: new Set<string>(),
      }));
      moves.effective.add(resource.id.effectiveNamespace);
      moves.written.add(resource.id.namespace);
    }
  }

  knows(name: string): boolean {
    return this.#byName.has(name);
  }

  /** The objects that fit best. More than one means that the reference is ambiguous. */
  find(question: Question, referrer: Resource): readonly Resource[] {
    return this.#candidates(question)?.closestTo(referrer, areWrittenOnce) ?? [];
  }

  /** What would fit best if there were no local objects. */
  findReal(question: Question, referrer: Resource): readonly Resource[] {
    return this.#candidates(question)?.real.closestTo(referrer, areWrittenOnce) ?? [];
  }

  #candidates(question: Question): Candidates | undefined {
    const named = this.#byName.get(question.name);
    if (!named) return undefined;
    const gather = (): Candidates => new Candidates(this.set, this.#fitting(question, named));
    return named.length <= FEW ? gather() : remembered(this.#answers, JSON.stringify(question), gather);
  }

  #fitting(
    { name, target, alsoFits, namespace, effectiveNamespace, subjectNamespaces }: Question,
    named: Resource[],
  ): Resource[] {
    const isConfined = effectiveNamespace !== CLUSTER;
    // A spelt-out namespace is the one in which objects began, if any did, and otherwise the one in which they are.
    const moved = namespace === undefined ? undefined : this.#moves.get(namespace);
    const began =
      moved &&
      (!isConfined ||
        moved.effective.has(effectiveNamespace) ||
        subjectNamespaces.some((one) => moved.written.has(one)));
    const stage = began ? 'originalId' : 'id';
    let nearby: readonly Resource[] = named;
    if (named.length > FEW) {
      if (isConfined)
        nearby = [...new Set([CLUSTER, effectiveNamespace, ...subjectNamespaces])].flatMap((one) =>
          this.#inNamespace(name, 'id', one),
        );
      else if (namespace !== undefined) nearby = this.#inNamespace(name, stage, namespace);
    }
    const fits = ({ id, earlierIds, [stage]: staged }: Resource): boolean =>
      (namespace === undefined || staged.effectiveNamespace === namespace) &&
      [target, alsoFits ?? target].every((gvk) => earlierIds.some((earlier) => fitsGvk(earlier, gvk))) &&
      (!isConfined ||
        id.effectiveNamespace === CLUSTER ||
        id.effectiveNamespace === effectiveNamespace ||
        (id.kind === 'ServiceAccount' && subjectNamespaces.includes(id.namespace)));
    return nearby.filter(fits).sort(this.set.byPosition);
  }

  #inNamespace(name: string, stage: 'id' | 'originalId', effectiveNamespace: string): readonly Resource[] {
    const groups = remembered(this.#groups, `${stage} ${name}`, () =>
      groupBy(this.#byName.get(name) ?? [], (one) => one[stage].effectiveNamespace),
    );
    return groups.get(effectiveNamespace) ?? [];
  }
}
