import { addTo, groupBy, remembered } from '../../../collections/groups.js';
import { nearestCopies } from '../../../resource/local-copies.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';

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

/** The objects that one reference could mean, indexed by their affixes, for many overlays of one base. */
export class Candidates {
  readonly #bySide = new Map<Side, { whole: Map<string, Resource[]>; ending: Map<string, Resource[]> }>();
  #real: Candidates | undefined;

  constructor(
    private readonly set: ResourceSet,
    readonly members: readonly Resource[],
  ) {}

  /**
   * The objects that fit best: by their affixes, then real ones before local ones, then those of the referrer's own
   * branch, if `branchDecides`. More than one means that the reference is ambiguous.
   */
  closestTo(referrer: Resource, branchDecides = (_: readonly Resource[]) => true): readonly Resource[] {
    const alike = this.#withSameAffixes(referrer);
    if (alike.length <= 1) return alike;
    const real = alike.filter((member) => !member.isLocal);
    if (real.length === 0) return nearestCopies(alike, referrer.layer);
    return branchDecides(real) ? nearestCopies(real, referrer.layer) : real;
  }

  /** The same without the local objects. */
  get real(): Candidates {
    this.#real ??= new Candidates(
      this.set,
      this.members.filter((member) => !member.isLocal),
    );
    return this.#real;
  }

  /** Those that went through the same prefixes and suffixes as the referrer, or else the only one that may have. */
  #withSameAffixes(referrer: Resource): readonly Resource[] {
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
