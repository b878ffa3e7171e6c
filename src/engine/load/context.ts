import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { type Place, showPlace } from '../../diagnostics/place.js';
import type { Warning } from '../../diagnostics/warning.js';
import { Catalog } from '../../kubernetes/merging/catalog.js';
import { SharedLabels } from '../../quirks/shared-labels.js';
import { Draft, type WriteContext } from '../../resource/draft.js';
import { FieldTypes } from '../../resource/field-types.js';
import type { Cause } from '../../resource/history.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { weigh } from '../../resource/weight.js';
import { overLimit } from '../../settings/limits.js';
import { type Limits, type OperatorSettings, operatorSettings } from '../../settings/table.js';
import type { Node } from '../../yaml/tree.js';
import type { BuildRequest } from '../interfaces/request.js';

/** Objects that are loaded and later deleted, and values that are copied and overwritten, count too. */
const WORK_PER_OUTPUT = 2;

/** All the state of one build that is not in its objects. */
export class BuildContext implements WriteContext {
  readonly operator: OperatorSettings;
  readonly catalog = new Catalog();
  readonly sharedLabels = new SharedLabels();
  readonly fieldTypes = new FieldTypes();
  /** The objects that steps have deleted. */
  readonly removals = new Map<Resource, Cause>();
  readonly warnings: Warning[] = [];
  /** Whether any kustomization has `compat`, so that some bare dates may be timestamps. */
  usesCompat = false;
  valuesRead = 0;
  /** Set by the first `openapi` field. In kustomize, a schema displaces the built-in one unless that was needed before. */
  schemaChoice: { readonly displacesBuiltin: boolean } | undefined;
  readonly #warned = new Set<string>();
  readonly #memories = new Map<object, Map<unknown, unknown>>();
  readonly #counts = { 'max-objects': 0, 'max-includes': 0 };
  readonly #deadline: number;
  #work = 0;
  #charges = 0;

  constructor(readonly request: BuildRequest) {
    this.operator = operatorSettings(request.operator);
    this.#deadline = Date.now() + this.operator.timeout * 1000;
  }

  /** `once` names the warning, where one is enough for several places. */
  warn(warning: Warning, once = `${showPlace(warning.place)} ${warning.message}`): void {
    if (this.#warned.has(once)) return;
    this.#warned.add(once);
    const { repair, hint } = warning;
    const advice =
      repair && `The repair ${repair} mends this: annotate the kustomization with kustard/repair: ${repair}.`;
    this.warnings.push(advice ? { ...warning, hint: hint ? `${hint} ${advice}` : advice } : warning);
  }

  /** Changes an object. Steps that a kustomization asks for go through `Scope.write`, which brings its settings. */
  write(
    set: ResourceSet,
    resource: Resource,
    cause: Cause,
    edit: (draft: Draft) => void,
    settings = resource.settings,
  ): void {
    this.checkpoint(cause.place);
    const draft = new Draft(resource, cause, this, settings);
    edit(draft);
    set.commit(draft);
  }

  /** Does some work once for each key in this build. `topic` keeps kinds of work apart. */
  once<V>(topic: object, key: unknown, make: () => V): V {
    const memory = remembered(this.#memories, topic, () => new Map());
    return remembered(memory, key, make) as V;
  }

  refuse(what: string, limit: keyof Limits, place?: Place): never {
    throw overLimit(what, limit, this.operator[limit], place);
  }

  /** Stops a build that was cancelled or has run out of time. */
  checkpoint(place: Place): void {
    this.request.signal?.throwIfAborted();
    if (Date.now() > this.#deadline) this.refuse('the build takes too long', 'timeout', place);
  }

  count(limit: 'max-objects' | 'max-includes', place: Place): void {
    if (++this.#counts[limit] <= this.operator[limit]) return;
    this.refuse(`the build has too many ${limit === 'max-objects' ? 'objects' : 'bases and components'}`, limit, place);
  }

  countValues(count: number, place: Place): void {
    this.valuesRead += count;
    if (this.valuesRead > this.operator['max-values'])
      this.refuse('the build reads too many values', 'max-values', place);
  }

  /** The size of a tree that is to stand at some depth. */
  weigh(node: Node, place: Place, depth = 0): number {
    const weight = weigh(node, this.operator['max-output-size'], this.operator['max-nesting'], depth);
    return Number.isFinite(weight) ? weight : this.refuse('a value is nested too deeply', 'max-nesting', place);
  }

  /** Refuses a step before it starts, if the copies of a tree that it is to make are more than a build may print. */
  expect(node: Node, copies: number, place: Place): void {
    if (copies > 1 && this.weigh(node, place) * copies > this.operator['max-output-size'])
      this.refuse('the build produces too much', 'max-output-size', place);
  }

  /** Accounts for bytes that a step adds, so that input which multiplies itself stops early. */
  charge(bytes: number, place: Place): void {
    // One step may go on for long, but not without adding something.
    if (++this.#charges % 1024 === 0) this.checkpoint(place);
    this.#work += bytes;
    const most = this.operator['max-output-size'];
    if (bytes > most || this.#work > most * WORK_PER_OUTPUT)
      this.refuse('the build produces too much', 'max-output-size', place);
  }
}

/** Adds the entry that was being worked on to an error from below it. */
export function blame(error: unknown, entry: Place): unknown {
  if (!(error instanceof KustardError) || !entry.source) return error;
  if (!error.place.source) return error.retold({ place: entry });
  if (error.chain.includes(entry)) return error;
  const last = error.chain.at(-1) ?? error.place;
  if ((last.source?.within ?? last).source !== entry.source) error.chain.push(entry);
  return error;
}
