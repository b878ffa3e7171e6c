import { KustardError } from '../../../diagnostics/error.js';
import { showIdentity } from '../../../kubernetes/identity.js';
import { treeInBrackets } from '../../../quirks/brackets.js';
import type { Draft } from '../../../resource/draft.js';
import { editMatches } from '../../../resource/paths/edit-matches.js';
import { childAt, hintForPath, lookup, replaceAt } from '../../../resource/paths/lookup.js';
import { replacePart } from '../../../resource/text.js';
import type { Repair } from '../../../settings/repairs.js';
import { isNull, type MapNode, type Node, nodeAt, type Scalar, stringNode } from '../../../yaml/tree.js';
import { loseBuildAnnotations } from '../../scope/build-annotations.js';
import type { Scope } from '../../scope/scope.js';
import { writeEmbedded } from './embedded.js';
import { patternFilter } from './filters.js';
import type { FieldOptions, FieldPath } from './read.js';
import { keyBefore } from './read.js';

/** How many parts of a path lead to a string that the rest goes into, if any do. */
export function embeddedDepth(doc: MapNode, parts: readonly string[]): number | undefined {
  let node: Node | undefined = doc;
  for (const [index, part] of parts.slice(0, -1).entries()) {
    node = part.trim() === part && part ? childAt(node, part) : undefined;
    if (!node || isNull(node)) return undefined;
    if (node.kind === 'scalar') return index + 1;
  }
  return undefined;
}

/** One field path of a replacement's target, in one object. */
class FieldWrite {
  #hasChangedSource = false;

  constructor(
    private readonly scope: Scope,
    private readonly draft: Draft,
    private readonly path: FieldPath,
    private readonly options: FieldOptions,
    private readonly value: Node,
  ) {}

  apply(doc: MapNode): MapNode {
    const { parts, place } = this.path;
    const depth = embeddedDepth(doc, parts);
    if (depth !== undefined) return replaceAt(doc, parts.slice(0, depth), this.#embedded(doc, depth)) as MapNode;
    const { root, matches } = editMatches(doc, {
      path: parts,
      create: this.options.create,
      pick: patternFilter(this.scope, { path: this.path, options: this.options }),
      keepsDates: this.scope.settings.compat,
      place,
      refuse: this.#refuse,
      onNull: (rest) => this.#keep('kustomize would not write below a null', rest),
      write: (old, above) => this.#write(old, above),
      belowScalar: (scalar, rest) => {
        if (this.scope.repairs('embedded-text')) return this.#writeEmbedded(scalar, rest);
        // This refuses a path that the embedded text lacks.
        this.#writeEmbedded(scalar.with({}), rest);
        this.#skip('a path with * or a pattern cannot write into embedded text, and changes nothing', 'embedded-text');
        return scalar;
      },
    });
    if (matches > 0) return root as MapNode;
    const near = hintForPath(doc, parts);
    return this.#refuse(
      'it has no such field',
      near ?? (this.options.create ? undefined : 'Set options.create to make it.'),
    );
  }

  #embedded(doc: MapNode, depth: number): Scalar {
    const holder = lookup(doc, this.path.parts.slice(0, depth)) as Scalar;
    if (this.options.delimiter && !this.scope.repairs('embedded-text'))
      this.#skip('the delimiter is ignored in embedded text, and the whole field is replaced', 'embedded-text');
    return this.#writeEmbedded(holder, this.path.parts.slice(depth));
  }

  #writeEmbedded(holder: Scalar, rest: readonly string[]): Scalar {
    const { path, value, options, scope, draft } = this;
    const write = { rest, path, value, options, refuse: this.#refuse };
    return draft.rewrite(holder, (current) => writeEmbedded(scope, current, write));
  }

  #write(old: Node | undefined, above: readonly Node[]): Node {
    const { value, options, path, draft } = this;
    const { delimiter, index } = options;
    if (this.#hasChangedSource)
      this.#keep("kustomize would give the matches after the replacement's own source its new value", []);
    this.#hasChangedSource ||= delimiter ? old === value : above.includes(value);
    if (old ? old.kind !== 'scalar' : value.kind !== 'scalar') {
      if (delimiter) return this.#refuse('a delimiter needs text, not a map or a list');
      if (!old && above.includes(value))
        this.#keep("kustomize would make this field in the replacement's own source first, and copy it along", []);
      return draft.admit(treeInBrackets(value, above), path.parts.length);
    }
    if (value.kind !== 'scalar') this.#skip(`a ${value.kind} cannot replace a single value, which is emptied`);
    const source = value.kind === 'scalar' ? value : stringNode('', value);
    const change = (current: Scalar | undefined): Scalar =>
      delimiter ? replacePart(current, delimiter, index, source) : source;
    return draft.copy(old as Scalar | undefined, change, above, this.#mismatch);
  }

  /** Annotations all become text in the end. */
  readonly #mismatch = ({ type }: Scalar): KustardError | undefined => {
    if (this.path.parts[0] === 'metadata' && this.path.parts[1] === 'annotations') return undefined;
    const cause = type === 'null' ? 'the field is null' : `the field's type is ${type}, and the value's is not`;
    return this.#error(cause, 'Put a placeholder of the right type there, such as "" for text.');
  };

  #keep(message: string, rest: readonly string[]): void {
    this.scope.build.warn({ code: 'kept', message, place: this.path.place, field: keyBefore(this.path, rest) });
  }

  #skip(what: string, repair?: Repair): void {
    this.scope.build.warn({ code: 'skipped', message: `${what}, as in kustomize`, place: this.path.place, repair });
  }

  #error(cause: string, hint?: string): KustardError {
    return new KustardError(
      `cannot write ${this.path.text} in ${showIdentity(this.draft.resource.id)}: ${cause}`,
      this.path.place,
      hint,
    );
  }

  readonly #refuse = (cause: string, hint?: string): never => {
    throw this.#error(cause, hint);
  };
}

export function writeField(scope: Scope, draft: Draft, path: FieldPath, options: FieldOptions, value: Node): void {
  if (path.parts.join('/') === 'metadata/annotations') {
    draft.doc = draft.resource.docWithAnnotations;
    if (value !== nodeAt(draft.doc, ...path.parts)) loseBuildAnnotations(scope, draft.resource, path.place);
  }
  draft.doc = new FieldWrite(scope, draft, path, options, value).apply(draft.doc);
}
