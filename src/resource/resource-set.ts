import { addTo, remembered } from '../collections/groups.js';
import { KustardError } from '../diagnostics/error.js';
import { showPlace } from '../diagnostics/place.js';
import { type Identity, identityKey, sameIdentity, showIdentity } from '../kubernetes/identity.js';
import type { PairsField } from '../quirks/shared-labels.js';
import { type MapNode, nodeAt } from '../yaml/tree.js';
import type { Draft } from './draft.js';
import type { Resource } from './resource.js';

function idKeys(keyOf: (id: Identity) => string): (resource: Resource) => string[] {
  return ({ id, earlierIds }) => [keyOf(id), ...earlierIds.map(keyOf)];
}

function pairKeys(field: PairsField): (resource: Resource) => string[] {
  return ({ doc }) => {
    const pairs = nodeAt(doc, 'metadata', field);
    if (pairs?.kind !== 'map') return [];
    return pairs.entries().flatMap(([key, value]) => [key, `${key}=${value.kind === 'scalar' ? value.text : ''}`]);
  };
}

const INDEXES = {
  identity: idKeys(identityKey),
  name: idKeys((id) => id.name),
  kind: idKeys((id) => id.kind),
  labels: pairKeys('labels'),
  annotations: pairKeys('annotations'),
};

export type IndexName = keyof typeof INDEXES;
/** Members that may pass a test, and about how many they are. */
export type Shortlist = Iterable<Resource> & { readonly size: number };
type Index = Map<string, Set<Resource>>;

function enter(index: Index, name: IndexName, resource: Resource): void {
  for (const key of INDEXES[name](resource)) remembered(index, key, () => new Set()).add(resource);
}

function keysMayDiffer(name: IndexName, { id, doc }: Resource, oldId: Identity, oldDoc: MapNode): boolean {
  if (name === 'identity') return id !== oldId;
  if (name === 'name' || name === 'kind') return id[name] !== oldId[name];
  return nodeAt(doc, 'metadata', name) !== nodeAt(oldDoc, 'metadata', name);
}

const NOTHING: ReadonlySet<Resource> = new Set();

/**
 * The objects of one kustomization, in order. Indexes are built on first use and only ever grow, so what they give
 * is a short list of candidates that the caller still has to test.
 */
export class ResourceSet implements Iterable<Resource> {
  /** Each with its position. */
  readonly #members = new Map<Resource, number>();
  readonly #indexes = new Map<IndexName, Index>();
  /** By current identity alone. Dropped at a rename, since most renames touch every object. */
  #current: Map<string, Resource[]> | undefined;
  #added = 0;

  get size(): number {
    return this.#members.size;
  }

  [Symbol.iterator](): Iterator<Resource> {
    return this.#members.keys();
  }

  has(resource: Resource): boolean {
    return this.#members.has(resource);
  }

  add(resource: Resource): void {
    claimIdentity(this.#byCurrentIdentity(), resource);
    this.#members.set(resource, this.#added++);
    for (const [name, index] of this.#indexes) enter(index, name, resource);
  }

  remove(resource: Resource): void {
    this.#members.delete(resource);
    this.#current = undefined;
  }

  /** Sorts members by their order in the set. */
  readonly byPosition = (a: Resource, b: Resource): number =>
    (this.#members.get(a) as number) - (this.#members.get(b) as number);

  /** Gives a member its new tree, and keeps the indexes right. */
  commit(draft: Draft): void {
    const { resource, cause } = draft;
    const { id, doc: before } = resource;
    const doc = draft.finish();
    if (doc === before) return;
    resource.revise(doc, cause);
    if (resource.id !== id) this.#current = undefined;
    else if (doc.get('metadata') === before.get('metadata')) return;
    for (const [name, index] of this.#indexes) {
      if (keysMayDiffer(name, resource, id, before)) enter(index, name, resource);
    }
  }

  /** Refuses objects that steps have given one identity. */
  checkCollisions(): void {
    this.#current = undefined;
    this.#byCurrentIdentity();
  }

  /** Those that may have, or may have had, this key. Labels and annotations are keyed `key` and `key=value`. */
  candidates(name: IndexName, key: string): ReadonlySet<Resource> {
    const index = remembered(this.#indexes, name, () => {
      const built: Index = new Map();
      for (const resource of this) enter(built, name, resource);
      return built;
    });
    return index.get(key) ?? NOTHING;
  }

  /** The members that pass a test, in order. Only the shortest of the candidate lists is looked at. */
  filter(candidateLists: readonly Shortlist[], test: (resource: Resource) => boolean): Resource[] {
    let shortest: Shortlist = this;
    for (const list of candidateLists) if (list.size < shortest.size) shortest = list;
    const found: Resource[] = [];
    for (const resource of shortest) if (test(resource) && this.#members.has(resource)) found.push(resource);
    return shortest === this ? found : found.sort(this.byPosition);
  }

  /** Those that have or had this identity. */
  knownAs(id: Identity): Resource[] {
    const candidates = this.candidates('identity', identityKey(id));
    return this.filter([candidates], (resource) => resource.everHad((had) => sameIdentity(had, id)));
  }

  #byCurrentIdentity(): Map<string, Resource[]> {
    if (this.#current) return this.#current;
    const current = new Map<string, Resource[]>();
    for (const resource of this) claimIdentity(current, resource);
    this.#current = current;
    return current;
  }
}

function claimIdentity(current: Map<string, Resource[]>, resource: Resource): void {
  const { idKey, place } = resource;
  // The cluster gives each hook a name of its own, so one collides only with itself, from a file that is listed twice.
  const isHook = resource.nameField === 'generateName';
  const key = isHook ? `${idKey}\n${place.source?.name} ${place.offset}` : idKey;
  const collides = (other: Resource): boolean =>
    (!isHook || (other.place.source === place.source && other.firstCause.step === 'resource')) &&
    (other.layer === resource.layer || !(resource.isLocal || other.isLocal));
  const rival = current.get(key)?.find(collides);
  if (rival) throw collision(rival, resource);
  addTo(current, key, resource);
}

function collision(first: Resource, second: Resource): KustardError {
  const [one, other] = [showPlace(first.place), showPlace(second.place)];
  const object = showIdentity(second.id);
  if (one !== other) return second.layer.blame(new KustardError(`${object} is also defined at ${one}`, second.place));
  const fork = first.layer.forkFrom(second.layer);
  const also = fork ? `, also through ${showPlace(fork)}` : '';
  const hint = 'Include it once, or give each copy its own namePrefix, nameSuffix or namespace.';
  return second.layer.blame(new KustardError(`${object} is included twice${also}`, second.place, hint));
}
