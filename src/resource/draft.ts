import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { isIdentityField } from '../kubernetes/conventions.js';
import type { FieldSpec } from '../kubernetes/fields/field-spec.js';
import { copiedIntoBrackets } from '../quirks/brackets.js';
import { throughJson } from '../quirks/retype.js';
import type { PairsField, SharedLabels } from '../quirks/shared-labels.js';
import { copiedOver, quotedText, textOver, valueOver } from '../quirks/typing.js';
import { isRepaired } from '../settings/repairs.js';
import type { AppSettings } from '../settings/table.js';
import { isNull, type MapNode, type Node, nodeAt, type Scalar, stringNode } from '../yaml/tree.js';
import { mapWritten, type NodePath } from '../yaml/walk.js';
import { type FieldTypes, keepsSpelling } from './field-types.js';
import type { Cause } from './history.js';
import { setAt, withStringPairs } from './metadata.js';
import { editFields } from './paths/edit-field.js';
import type { Resource } from './resource.js';
import { isSecretKind } from './secrecy.js';
import { withoutLinks } from './text.js';

/** What writes need of their build. */
export interface WriteContext {
  readonly sharedLabels: SharedLabels;
  readonly fieldTypes: FieldTypes;
  charge(bytes: number, place: Place): void;
  weigh(node: Node, place: Place, depth?: number): number;
}

/** Gets what stands in a field, or nothing if it is being created. Gives the new text, or nothing to leave it. */
export type TextChange = (current: Scalar | undefined) => Scalar | string | undefined;

/** The steps that bring values from elsewhere, which may not suit the fields in which they land. */
const COPYING_STEPS: ReadonlySet<Cause['step']> = new Set([
  'patch',
  'replacement',
  'vars',
  'replicas',
  'function',
  'value',
]);

/**
 * One step's change to one object, and the only way to make one. It looks after shared labels, types, tracked names,
 * secrecy and the build's budget, so that a step states only its change.
 */
export class Draft {
  /** The object so far. A step that edits the tree itself gets each new value from a method here. */
  doc: MapNode;
  #sharedWrites: Map<Scalar, Scalar> | undefined;
  #holdsLinks = false;

  constructor(
    readonly resource: Resource,
    readonly cause: Cause,
    private readonly context: WriteContext,
    /** Those of the kustomization that asked for the step. */
    private readonly settings: AppSettings,
  ) {
    this.doc = resource.doc;
  }

  /** Sets the text of each field that the specs name for this kind. Missing ones are made if their spec says so. */
  setText(specs: readonly FieldSpec[], change: TextChange): void {
    this.doc = editFields(this.doc, this.resource.id, specs, true, (old) => this.text(old, change));
  }

  /** The same for a number or a boolean. */
  setValue(specs: readonly FieldSpec[], value: Scalar): void {
    this.doc = editFields(this.doc, this.resource.id, specs, true, (old) => this.value(old, () => value));
  }

  /** Adds labels or annotations, as `Scope.newPairs` gives them, to the map at each field that the specs name. */
  addPairs(
    specs: readonly FieldSpec[],
    pairs: MapNode,
    field: PairsField,
    accepts?: (spec: FieldSpec, old: Node | undefined) => boolean,
  ): void {
    const size = this.context.weigh(pairs, this.cause.place);
    this.doc = editFields(this.doc, this.resource.id, specs, true, (node, spec) => {
      if (isNull(node) || accepts?.(spec, node) === false) return node;
      this.context.charge(size, this.cause.place);
      if (!node) return pairs;
      if (node.kind !== 'map') throw new KustardError(`${field} cannot be added here, where no map stands`, node);
      return node.merge(pairs, (old, value) => this.#pairOver(old, value as Scalar));
    });
  }

  #pairOver(old: Node, value: Scalar): Scalar {
    if (old.kind !== 'scalar') return textOver(undefined, value, false);
    // In kustomize, the places that get the value anew take the quotes of the last one that had it.
    this.update(value, () => (old.typing === 'quoted' ? quotedText(value) : value));
    return this.update(old, (current) => textOver(current, value, false));
  }

  /** The node for a field that gets text. */
  text(old: Node | undefined, change: TextChange): Node | undefined {
    const { step, place } = this.cause;
    return this.update(this.#single(old), (current) => {
      const given = change(current);
      if (given === undefined) return current as Scalar;
      const value = typeof given === 'string' ? stringNode(given, place) : given;
      this.context.charge(value.text.length, place);
      this.#holdsLinks ||= value.links !== undefined;
      return textOver(current, value, step === 'rename' || step === 'images');
    });
  }

  /** The node for a field that gets a value with a type of its own. */
  value(old: Node | undefined, change: (current: Scalar | undefined) => Scalar): Scalar {
    return this.update(this.#single(old), (current) => valueOver(current, this.admit(change(current))));
  }

  /** The node for a field that gets a copy of another's value. `refusal` is for one that the field's type cannot hold. */
  copy(
    old: Scalar | undefined,
    change: (current: Scalar | undefined) => Scalar,
    above: readonly Node[],
    refusal: (field: Scalar) => KustardError | undefined,
  ): Scalar {
    const { fieldTypes } = this.context;
    return this.update(old, (current) => {
      const given = this.admit(change(current));
      // A mismatch is known by its very node, so that must be the one that stays.
      const value = current?.secret && isSecretKind(this.doc) ? given.with({ secret: current.secret }) : given;
      const field = current && fieldTypes.lastFitting(current);
      const { copy, fits } = copiedOver(field, value, this.settings.compat);
      const printed = copiedIntoBrackets(copy, above);
      const next = isRepaired(this.settings, 'field-types') ? keepsSpelling(printed, value, fieldTypes) : printed;
      const error = field && !fits ? refusal(field) : undefined;
      if (field && error) fieldTypes.noteMismatch(next, field, error);
      if (field?.type === 'float' && next.type === 'int') fieldTypes.inFloatFields.set(next, field);
      return next;
    });
  }

  /** The node for a field whose text is edited within. Only its growth counts, as one text may be edited many times. */
  rewrite(old: Scalar, change: (current: Scalar) => Scalar): Scalar {
    const { place } = this.cause;
    return this.update(old, (current) => {
      const next = change(current);
      this.context.charge(Math.max(next.text.length - current.text.length, 0), place);
      return next.with({ place });
    });
  }

  /** The node for a field whose scalar changes in any other way. A shared label stays, and changes in `finish`. */
  update<Old extends Scalar | undefined>(old: Old, change: (current: Old) => Scalar): Scalar {
    if (!old || !this.context.sharedLabels.has(old)) return change(old);
    this.#sharedWrites ??= new Map();
    this.#sharedWrites.set(old, change((this.#sharedWrites.get(old) ?? old) as Old));
    return old;
  }

  /** A tree from elsewhere that is about to stand at some depth in the object. */
  admit<T extends Node>(node: T, depth = 0): T {
    const { place } = this.cause;
    this.context.charge(this.context.weigh(node, place, depth), place);
    return this.context.sharedLabels.unshare(node);
  }

  /** Takes a new tree for the whole object. */
  replace(doc: MapNode): void {
    const { context, cause } = this;
    context.charge(Math.max(0, context.weigh(doc, doc) - context.weigh(this.doc, doc)), cause.place);
    this.doc = context.sharedLabels.unshare(doc);
  }

  /** kustomize reads all of an object's own labels or annotations as text for some steps, and sets them anew. */
  setPairsAnew(field: PairsField): void {
    const doc = withStringPairs(this.doc, field);
    const pairs = nodeAt(doc, 'metadata', field);
    this.context.fieldTypes.noteReadAsText(pairs);
    this.doc = pairs ? setAt(doc, ['metadata', field], this.context.sharedLabels.unshare(pairs)) : doc;
  }

  /** kustomize passes the object through JSON for some steps. */
  passThroughJson(): void {
    this.doc = throughJson(this.context.sharedLabels.unshare(this.doc), { compat: this.settings.compat });
  }

  /** The finished object. Only `ResourceSet.commit` asks for it. */
  finish(): MapNode {
    const { resource, context } = this;
    let doc = this.#sharedWrites ? context.sharedLabels.spread(this.doc, this.#sharedWrites) : this.doc;
    if (COPYING_STEPS.has(this.cause.step))
      doc = mapWritten(resource.doc, doc, (scalar, path) => this.#suited(scalar, path));
    if (this.#holdsLinks) resource.note({ holdsLinks: true });
    return doc;
  }

  #suited(scalar: Scalar, path: NodePath): Scalar {
    if (scalar.links && isIdentityField(path)) return this.context.fieldTypes.succeed(scalar, withoutLinks(scalar));
    this.#holdsLinks ||= scalar.links !== undefined;
    if (!isRepaired(this.settings, 'field-types')) return scalar;
    return this.context.fieldTypes.suit(scalar, path, this.resource, this.cause);
  }

  #single(node: Node | undefined): Scalar | undefined {
    if (!node || node.kind === 'scalar') return node;
    throw new KustardError(
      `a single value for ${this.cause.step} cannot be written here, where a ${node.kind} stands`,
      node,
    );
  }
}
