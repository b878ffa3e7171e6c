import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { effectiveNamespaceOf, type Identity, identityKey, splitApiVersion } from '../kubernetes/identity.js';
import type { Catalog } from '../kubernetes/merging/catalog.js';
import { type MapNode, mapNode, nodeAt, textOf } from '../yaml/tree.js';
import type { Cause, Revision } from './history.js';
import type { Layer } from './layer.js';
import { isLocal, setAt } from './metadata.js';
import type { Origin, Transformations } from './origin.js';
import { withSecretsMarked } from './secrecy.js';

/** Identities are copied into indexes at each rename, which a huge prefix or namespace would make costly. */
const LONGEST_IDENTITY = 1500;

export function identityOf(doc: MapNode, catalog: Catalog): Identity {
  const apiVersion = textOf(doc.get('apiVersion'));
  const kind = textOf(doc.get('kind'));
  const metadata = doc.get('metadata');
  const name = textOf(nodeAt(metadata, 'name')) || textOf(nodeAt(metadata, 'generateName'));
  const namespace = textOf(nodeAt(metadata, 'namespace'));
  if (name.length + namespace.length + kind.length + apiVersion.length > LONGEST_IDENTITY) {
    throw new KustardError("the object's name, namespace or type is far longer than Kubernetes allows", doc);
  }
  const { group, version } = splitApiVersion(apiVersion);
  return {
    group,
    version,
    kind,
    name,
    namespace,
    effectiveNamespace: effectiveNamespaceOf(namespace, catalog.isClusterScoped(apiVersion, kind)),
  };
}

const IDENTIFYING = ['metadata', 'kind', 'apiVersion'];
const NONE: readonly never[] = [];

/**
 * One object on its way through a build: a tree that is replaced at each step, and all that the build knows about it.
 * The instance stays the same through renames and merges, so that other values can point at it.
 */
export class Resource {
  #doc: MapNode;
  #id: Identity;
  #idKey: string | undefined;

  /** Oldest first. Patches and references find an object by these too. */
  earlierIds: readonly Identity[] = NONE;
  prefixes: readonly string[] = NONE;
  suffixes: readonly string[] = NONE;
  /** A ConfigMap or Secret generator made it, or a plugin that asked for a hash. */
  generated = false;
  /** Unlike `generated`, this stays false for an object that a generator only merged into or replaced. */
  beganGenerated = false;
  wantsHash = false;
  nameWithoutHash: string | undefined;
  /** Helm has placed it, so `namespace` leaves it alone. */
  fromHelm = false;
  /** Its file's `crd-aware` setting. */
  crdAware = false;
  /** kustomize still prints its maps and lists in the brackets that they were written in. A JSON patch or a generator ends that. */
  keepsBrackets = true;
  /** Some scalar may hold a name link. */
  holdsLinks = false;
  origin: Origin | undefined;
  transformations: Transformations | undefined;
  /** Its place in its current set. */
  position = 0;
  readonly history: Revision[] | undefined;
  /** Where it was written. */
  readonly place: Place;

  constructor(
    doc: MapNode,
    readonly layer: Layer,
    private readonly catalog: Catalog,
    /** Given only when the history is wanted. */
    firstCause?: Cause,
  ) {
    this.#doc = withSecretsMarked(doc);
    this.#id = identityOf(doc, catalog);
    this.place = doc;
    this.history = firstCause && [{ cause: firstCause, doc: this.#doc }];
  }

  get doc(): MapNode {
    return this.#doc;
  }

  /** kustomize keeps its notes on an object in the annotations, so steps have come to rely on that map being there. */
  get docWithAnnotations(): MapNode {
    const hasNotes = this.earlierIds.length > 0 || this.beganGenerated || this.fromHelm || this.origin !== undefined;
    if (!hasNotes || nodeAt(this.#doc, 'metadata', 'annotations')?.kind === 'map') return this.#doc;
    return setAt(this.#doc, ['metadata', 'annotations'], mapNode([], this.place));
  }

  get id(): Identity {
    return this.#id;
  }

  /** Kept, because each set that the object passes through looks it up. */
  get idKey(): string {
    this.#idKey ??= identityKey(this.#id);
    return this.#idKey;
  }

  get originalId(): Identity {
    return this.earlierIds[0] ?? this.#id;
  }

  get isLocal(): boolean {
    return isLocal(this.#doc);
  }

  /** The key of `metadata` that names it. A hook may have only `generateName`. */
  get nameField(): 'name' | 'generateName' {
    return textOf(nodeAt(this.#doc, 'metadata', 'name')) || !this.#id.name ? 'name' : 'generateName';
  }

  everHad(test: (id: Identity) => boolean): boolean {
    return test(this.#id) || this.earlierIds.some(test);
  }

  /** Keeps the current identity as an earlier one, before a step that may change it. */
  remember(): void {
    const id = this.#id;
    this.earlierIds = [
      ...this.earlierIds,
      id.namespace === id.effectiveNamespace ? id : { ...id, namespace: id.effectiveNamespace },
    ];
  }

  /** kustomize keeps these in the annotations, and loses them to any patch that replaces those. */
  forgetOrigin(): void {
    this.origin = undefined;
    this.transformations = undefined;
  }

  /** A member of a set is revised through ResourceSet.update, which keeps the indexes right. */
  revise(next: MapNode, cause: Cause): void {
    const doc = withSecretsMarked(next);
    const before = this.#doc;
    this.#doc = doc;
    this.history?.push({ cause, doc });
    if (IDENTIFYING.every((key) => doc.get(key) === before.get(key))) return;
    const [old, id] = [this.#id, identityOf(doc, this.catalog)];
    const moved = id.group !== old.group || id.version !== old.version;
    if (moved) this.earlierIds = this.earlierIds.map((was) => ({ ...was, group: id.group, version: id.version }));
    if (!moved && id.name === old.name && id.namespace === old.namespace && id.kind === old.kind) return;
    this.#id = id;
    this.#idKey = undefined;
  }
}
