import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import type { FieldSpec } from '../../kubernetes/fields/field-spec.js';
import type { PairsField } from '../../quirks/shared-labels.js';
import { rewrittenAsText } from '../../quirks/typing.js';
import type { Draft } from '../../resource/draft.js';
import { Layer } from '../../resource/layer.js';
import type { Origin } from '../../resource/origin.js';
import { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { isRepaired, type Repair } from '../../settings/repairs.js';
import type { AppSettings } from '../../settings/table.js';
import type { MapNode, Node, Scalar } from '../../yaml/tree.js';
import { mapNode } from '../../yaml/tree.js';
import type { Cause } from '../interfaces/request.js';
import type { OnUnknown } from '../kustomization/fields.js';
import { type Kustomization, type KustomizationFields, kustomizationFields } from '../kustomization/load.js';
import { effectiveSettings, IGNORE_RULES, OPTIONAL } from '../kustomization/settings.js';
import type { BuildContext } from '../load/context.js';
import type { Folder } from '../load/folder.js';
import { type OpenFile, openFile } from '../load/read-file.js';
import { decryptedIfWanted } from '../sops/open.js';
import { fillKustomization } from './fill-configuration.js';
import { optionalEntries } from './optional.js';

/** A parsed object serves many overlays and many builds, and is weighed for the first. */
const weights = new WeakMap<MapNode, number>();

/** One visit to a kustomization: what its steps can see and do. */
export class Scope {
  readonly layer: Layer;
  readonly settings: AppSettings;
  readonly fields: KustomizationFields;
  /** The namespace for charts that name none: this kustomization's, or that of the nearest one above. */
  readonly helmNamespace: string;
  readonly #optional: ReadonlySet<Node> | undefined;
  readonly #annotated: Partial<AppSettings>;

  constructor(
    readonly build: BuildContext,
    readonly folder: Folder,
    readonly kustomization: Kustomization,
    /** Set when `buildMetadata` wants origins. Its path is the folder's, from the top kustomization. */
    readonly origin: Origin | undefined,
    readonly parent?: Scope,
    entry?: Place,
  ) {
    const inherits = parent && Object.keys(kustomization.settings).length === 0;
    this.#annotated = { ...(parent ? parent.#annotated : {}), ...kustomization.settings };
    this.settings = inherits ? parent.settings : effectiveSettings(build.request, this.#annotated);
    this.layer = new Layer(
      this.settings,
      parent?.layer,
      kustomization.isComponent,
      entry,
      kustomization.annotations.get(IGNORE_RULES),
    );
    build.usesCompat ||= this.settings.compat;
    for (const slip of kustomization.skipped) this.skipOrRefuse(slip);
    const { fields } = kustomization;
    this.fields = this.settings.substitute ? kustomizationFields(fillKustomization(build, fields.node)) : fields;
    const optional = kustomization.annotations.get(OPTIONAL);
    this.#optional = optional && optionalEntries(this.fields, optional);
    this.helmNamespace = this.fields.text('namespace') || (parent?.helmNamespace ?? '');
  }

  async open(entry: Scalar, path = entry.text, folder = this.folder): Promise<OpenFile> {
    return decryptedIfWanted(this.build, this.settings, await openFile(this.build, folder, path, entry), entry);
  }

  newResource(doc: MapNode, cause: Cause): Resource {
    const { build } = this;
    build.count('max-objects', cause.place);
    const weight = weights.get(doc) ?? build.weigh(doc, doc);
    build.charge(weight, cause.place);
    weights.set(doc, weight);
    const resource = new Resource(doc, cause, this.layer, build.catalog, build.request.trace ?? false);
    build.catalog.noteObject(resource.id, doc);
    return resource;
  }

  /** Changes an object. */
  write(set: ResourceSet, resource: Resource, cause: Cause, edit: (draft: Draft) => void): void {
    this.build.write(set, resource, cause, edit, this.settings);
  }

  /** Deletes an object. */
  remove(set: ResourceSet, resource: Resource, cause: Cause): void {
    set.remove(resource);
    this.build.removals.set(resource, cause);
  }

  /** Labels or annotations that one step is about to add to the places that some specs name. */
  newPairs(
    field: PairsField,
    pairs: readonly (readonly [string, Scalar])[],
    specs: readonly FieldSpec[],
    place: Place,
  ): MapNode {
    const isShared = specs.length > 1 && !this.repairs('shared-labels');
    return mapNode(pairs, place).map((given) => {
      const value = rewrittenAsText(given);
      return isShared ? this.build.sharedLabels.share(value.with({}), field) : value;
    });
  }

  /** The origin of a file that this kustomization names. */
  originOf(entry: string): Origin | undefined {
    return this.origin && { ...this.origin, path: posix.join(this.origin.path ?? '', entry) };
  }

  /** The origin of a step that a field of this kustomization asks for. */
  builtinOrigin(kind: string): Origin | undefined {
    const file = this.originOf(this.kustomization.fileName);
    return file && { ...file, path: undefined, configuredIn: file.path, configuredBy: { apiVersion: 'builtin', kind } };
  }

  repairs(name: Repair): boolean {
    return isRepaired(this.settings, name);
  }

  /** Whether an entry may match nothing without a word. */
  isOptional(entry: Node): boolean {
    return this.#optional?.has(entry) ?? false;
  }

  /** For an entry that matches nothing, which kustomize allows. */
  noMatch(message: string, place: Place, hint?: string): void {
    if (this.settings.strict) throw new KustardError(message, place, hint);
    this.build.warn({ code: 'no-match', message, place, hint });
  }

  /** For a slip by which kustomize loses a part of a kustomization. */
  skipOrRefuse(slip: KustardError): void {
    if (!this.settings.compat) throw slip;
    this.warnOf(slip);
  }

  /** For the files in which kustomize allows unknown fields. One that is a misspelling of a known one is a slip. */
  readonly onUnknownField: OnUnknown = (error, isMisspelt) =>
    isMisspelt ? this.skipOrRefuse(error) : this.warnOf(error);

  /** For input that kustomize passes over at no great cost. */
  warnOf({ reason, place, hint }: KustardError): void {
    this.build.warn({ code: 'skipped', message: reason, place, hint });
  }
}
