import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { effectiveNamespaceOf, type Identity, identityKey, splitApiVersion } from '../kubernetes/identity.js';
import type { Catalog } from '../kubernetes/merging/catalog.js';
import type { AppSettings } from '../settings/table.js';
import { type MapNode, mapNode, nodeAt, textOf } from '../yaml/tree.js';
import { type BuildState, newBuildState } from './build-state.js';
import type { Cause, Revision } from './history.js';
import type { Layer } from './layer.js';
import { isLocal, setAt } from './metadata.js';
import { isSecret, isSecretKind, withSecretsMarked } from './secrecy.js';

/** Identities are copied into indexes at each rename, which a huge prefix or namespace would make costly. */
const LONGEST_IDENTITY = 1500;

export function identityOf(doc: MapNode, catalog: Catalog): Identity {
  const apiVersion = textOf(doc.get('apiVersion'));
  const kind = textOf(doc.get('kind'));
  const metadata = doc.get('metadata');
  const [given, placed] = [nodeAt(metadata, 'name'), nodeAt(metadata, 'namespace')];
  const named = textOf(given) ? given : nodeAt(metadata, 'generateName');
  const [name, namespace] = [textOf(named), textOf(placed)];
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
    isSecret: isSecret(named) || isSecret(placed),
  };
}

const IDENTIFYING = ['metadata', 'kind', 'apiVersion'];

/**
 * One object on its way through a build: a tree that is replaced at each step, and all that the build knows about it.
 * The instance stays the same through renames and merges, so that other values can point at it.
 */
export class Resource {
  #doc: MapNode;
  #id: Identity;
  #idKey: string | undefined;
  #state = newBuildState();
  #history: Revision[] | undefined;
  /** Where it was written. */
  readonly place: Place;

  constructor(
    doc: MapNode,
    /** The step that brought it into the build. */
    readonly firstCause: Cause,
    readonly layer: Layer,
    private readonly catalog: Catalog,
    keepsHistory: boolean,
  ) {
    this.#doc = withSecretsMarked(doc);
    this.#id = identityOf(doc, catalog);
    this.place = doc;
    this.#history = keepsHistory ? [{ cause: firstCause, doc: this.#doc }] : undefined;
  }

  /** Those of the kustomization that lists or generates it. */
  get settings(): AppSettings {
    return this.layer.settings;
  }

  get state(): Readonly<BuildState> {
    return this.#state;
  }

  get history(): readonly Revision[] | undefined {
    return this.#history;
  }

  get earlierIds(): readonly Identity[] {
    return this.#state.earlierIds;
  }

  get doc(): MapNode {
    return this.#doc;
  }

  /** Whether kustomize would have given it annotations of its own by now. */
  get hasBuildState(): boolean {
    const { earlierIds, beganGenerated, fromHelm, origin } = this.#state;
    return earlierIds.length > 0 || beganGenerated || fromHelm || origin !== undefined;
  }

  /** kustomize keeps an object's build state in the annotations, so steps have come to rely on that map being there. */
  get docWithAnnotations(): MapNode {
    if (!this.hasBuildState || nodeAt(this.#doc, 'metadata', 'annotations')?.kind === 'map') return this.#doc;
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
    this.#state.earlierIds = [
      ...this.earlierIds,
      id.namespace === id.effectiveNamespace ? id : { ...id, namespace: id.effectiveNamespace },
    ];
  }

  note(changes: Partial<BuildState>): void {
    Object.assign(this.#state, changes);
  }

  /** For an object that is in no set yet. A member changes through a Draft. */
  revise(next: MapNode, cause: Cause): void {
    const [before, doc] = [this.#doc, withSecretsMarked(next)];
    this.#doc = doc;
    this.#history?.push({ cause, doc });
    // What becomes a Secret has held secrets all along.
    if (this.#history && isSecretKind(doc) && !isSecretKind(before)) {
      this.#history = this.#history.map((one) => ({ ...one, doc: withSecretsMarked(one.doc, true) }));
    }
    if (IDENTIFYING.every((key) => doc.get(key) === before.get(key))) return;
    const [old, id] = [this.#id, identityOf(doc, this.catalog)];
    const moved = id.group !== old.group || id.version !== old.version;
    if (moved)
      this.#state.earlierIds = this.earlierIds.map((was) => ({ ...was, group: id.group, version: id.version }));
    if (!moved && id.name === old.name && id.namespace === old.namespace && id.kind === old.kind) return;
    this.#id = id;
    this.#idKey = undefined;
  }
}
