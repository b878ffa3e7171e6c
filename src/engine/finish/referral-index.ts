import { addTo, groupBy, remembered } from '../../collections/groups.js';
import { CLUSTER, fitsGvk, type Gvk } from '../../kubernetes/identity.js';
import { nearestCopies } from '../../resource/local-copies.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';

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

type Side = 'prefixes' | 'suffixes';
const SIDES: readonly Side[] = ['prefixes', 'suffixes'];

/** Whether the outer layers of two objects gave them the same affixes. */
function sameEnding(a: readonly string[], b: readonly string[]): boolean {
  const length = Math.min(a.length, b.length);
  if (length === 0) return a.length === b.length;
  for (let back = 1; back <= length; back++) if (a.at(-back) !== b.at(-back)) return false;
  return true;
}

function endings(affixes: readonly string[]): string[] {
  return affixes.length === 0 ? [''] : affixes.map((_, index) => affixes.slice(index).join('\n'));
}

/** The objects that one question could mean, indexed by their affixes, for many overlays of one base. */
class Pool {
  readonly #bySide = new Map<Side, { whole: Map<string, Resource[]>; ending: Map<string, Resource[]> }>();

  constructor(
    private readonly set: ResourceSet,
    readonly members: readonly Resource[],
  ) {}

  /** Those that went through the same prefixes and suffixes as the referrer, or else the only one that may have. */
  closestTo(referrer: Resource): readonly Resource[] {
    if (this.members.length <= 1) return this.members;
    const [byPrefix, bySuffix] = SIDES.map((side) => this.#sharing(side, referrer)) as [Resource[][], Resource[][]];
    const size = (lists: Resource[][]): number => lists.reduce((sum, list) => sum + list.length, 0);
    const alike = (size(byPrefix) < size(bySuffix) ? byPrefix : bySuffix)
      .flat()
      .filter((member) => SIDES.every((side) => sameEnding(member.state[side], referrer.state[side])));
    if (alike.length > 0) return alike.sort(this.set.byPosition);
    const possible: Resource[] = [];
    for (const member of this.members) {
      const mayBe = (side: Side): boolean =>
        !member.state[side].length ||
        !referrer.state[side].length ||
        sameEnding(member.state[side], referrer.state[side]);
      if (SIDES.every(mayBe) && possible.push(member) > 1) return [];
    }
    return possible;
  }

  #sharing(side: Side, referrer: Resource): Resource[][] {
    const { whole, ending } = remembered(this.#bySide, side, () => {
      const index = {
        whole: groupBy(this.members, (member) => member.state[side].join('\n')),
        ending: new Map<string, Resource[]>(),
      };
      for (const member of this.members)
        for (const key of endings(member.state[side])) addTo(index.ending, key, member);
      return index;
    });
    const [all = '', ...shorter] = endings(referrer.state[side]);
    return [ending.get(all) ?? [], ...shorter.map((key) => whole.get(key) ?? [])];
  }
}

/** Finds the objects that references mean, by the names that they had before. */
export class ReferralIndex {
  readonly #byName = new Map<string, Resource[]>();
  readonly #groups = new Map<string, Map<string, Resource[]>>();
  /** The namespaces in which objects are now, really and as written, by the one in which they began. */
  readonly #moves = new Map<string, { effectiveNamespaces: Set<string>; written: Set<string> }>();
  readonly #pools = new Map<string, Pool>();

  constructor(private readonly set: ResourceSet) {
    for (const resource of set) {
      for (const name of new Set(resource.earlierIds.map((id) => id.name))) addTo(this.#byName, name, resource);
      const moves = remembered(this.#moves, resource.originalId.effectiveNamespace, () => ({
        effectiveNamespaces: new Set<string>(),
        written: new Set<string>(),
      }));
      moves.effectiveNamespaces.add(resource.id.effectiveNamespace);
      moves.written.add(resource.id.namespace);
    }
  }

  knows(name: string): boolean {
    return this.#byName.has(name);
  }

  /** The objects that fit best. More than one means that the reference is ambiguous. */
  find(question: Question, referrer: Resource): readonly Resource[] {
    const bearers = this.#byName.get(question.name);
    if (!bearers) return [];
    const makePool = (): Pool => new Pool(this.set, this.#candidates(question, bearers));
    const pool = bearers.length <= FEW ? makePool() : remembered(this.#pools, JSON.stringify(question), makePool);
    const closest = pool.closestTo(referrer);
    return closest.length > 1 && closest.some((copy) => copy.isLocal)
      ? nearestCopies(closest, referrer.layer)
      : closest;
  }

  #candidates(
    { name, target, alsoFits, namespace, effectiveNamespace, subjectNamespaces }: Question,
    bearers: Resource[],
  ): Resource[] {
    const isConfined = effectiveNamespace !== CLUSTER;
    // A spelt-out namespace is the one in which objects began, if any did, and otherwise the one in which they are.
    const moved = namespace === undefined ? undefined : this.#moves.get(namespace);
    const began =
      moved &&
      (!isConfined ||
        moved.effectiveNamespaces.has(effectiveNamespace) ||
        subjectNamespaces.some((one) => moved.written.has(one)));
    const stage = began ? 'originalId' : 'id';
    let nearby: readonly Resource[] = bearers;
    if (bearers.length > FEW) {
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
