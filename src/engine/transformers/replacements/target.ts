import { KustardError } from '../../../diagnostics/error.js';
import { didYouMean } from '../../../diagnostics/suggest.js';
import { showIdentity } from '../../../kubernetes/identity.js';
import { withoutLinks } from '../../../resource/overwrite.js';
import { editMatches } from '../../../resource/paths/edit-matches.js';
import { lookup, replaceAt } from '../../../resource/paths/lookup.js';
import type { Resource } from '../../../resource/resource.js';
import { isNull, type MapNode, mapScalars, type Node, nodeAt, Scalar, stringNode } from '../../../yaml/tree.js';
import { loseBuildAnnotations } from '../../scope/build-annotations.js';
import type { Scope } from '../../scope/scope.js';
import { writeEmbedded } from './embedded.js';
import { isIdentityField, isTextField } from './field-kinds.js';
import { replacePart } from './linked-text.js';
import type { FieldOptions, FieldPath } from './read.js';
import { copyInto, inBrackets, keepingText, quotedInBrackets } from './value.js';

/** One field path of a replacement's target, in one object. */
class FieldWrite {
  constructor(
    private readonly scope: Scope,
    private readonly target: Resource,
    private readonly path: FieldPath,
    private readonly options: FieldOptions,
    private readonly value: Node,
  ) {}

  apply(doc: MapNode): MapNode {
    const { parts, place } = this.path;
    const depth = this.#embeddedDepth(doc);
    if (depth !== undefined) return replaceAt(doc, parts.slice(0, depth), this.#embedded(doc, depth)) as MapNode;
    const { root, matches } = editMatches(doc, {
      path: parts,
      create: this.options.create,
      place,
      refuse: this.#refuse,
      onNull: () => this.scope.build.warn({ code: 'kept', message: 'kustomize would not write below a null', place }),
      write: (old, above) => this.#write(old, above),
      belowScalar: (scalar, rest) => {
        // This refuses a path that the embedded text lacks.
        this.#writeEmbedded(scalar, rest);
        this.#skip('a path with * or a pattern cannot write into embedded text, and changes nothing');
        return scalar;
      },
    });
    if (matches > 0) return root as MapNode;
    const parent = lookup(doc, parts.slice(0, -1));
    const near = parent?.kind === 'map' ? didYouMean(parts.at(-1) ?? '', parent.keys) : undefined;
    return this.#refuse(
      'it has no such field',
      near ?? (this.options.create ? undefined : 'Set options.create to make it.'),
    );
  }

  /** How many parts of the path lead to a string that the rest goes into, if any do. */
  #embeddedDepth(doc: MapNode): number | undefined {
    let node: Node | undefined = doc;
    for (const [index, part] of this.path.parts.slice(0, -1).entries()) {
      node = part.trim() === part && part ? lookup(node, [part]) : undefined;
      if (!node || isNull(node)) return undefined;
      if (node.kind === 'scalar') return index + 1;
    }
    return undefined;
  }

  #embedded(doc: MapNode, depth: number): Scalar {
    const holder = lookup(doc, this.path.parts.slice(0, depth)) as Scalar;
    if (this.options.delimiter)
      this.#skip('the delimiter is ignored in embedded text, and the whole field is replaced');
    return this.#writeEmbedded(holder, this.path.parts.slice(depth));
  }

  #writeEmbedded(holder: Scalar, rest: readonly string[]): Scalar {
    const { path, value, options, scope } = this;
    const { text, links } = writeEmbedded(scope, holder, {
      rest,
      path,
      value,
      create: options.create,
      refuse: this.#refuse,
    });
    scope.build.charge(Math.max(text.length - holder.text.length, 0), path.place);
    return new Scalar(text, 'string', holder.style, path.place.source, path.place.offset, holder.typing, links);
  }

  #write(old: Node | undefined, above: readonly Node[]): Node {
    const { build } = this.scope;
    const { value, options, path } = this;
    build.charge(build.weigh(value, path.place, path.parts.length), path.place);
    const replacesWhole = old ? old.kind !== 'scalar' : value.kind !== 'scalar';
    if (replacesWhole) return options.delimiter ? this.#refuse('a delimiter needs text, not a map or a list') : value;
    if (value.kind !== 'scalar') this.#skip(`a ${value.kind} cannot replace a single value, which is emptied`);
    const source = value.kind === 'scalar' ? value : stringNode('', value);
    return build.sharedLabels.write(old as Scalar | undefined, (was) => this.#copy(source, was, above));
  }

  #copy(source: Scalar, was: Scalar | undefined, above: readonly Node[]): Scalar {
    const { build } = this.scope;
    const { options, path } = this;
    const text = options.delimiter
      ? replacePart(was ?? { text: '' }, options.delimiter, options.index, source)
      : source;
    if (options.delimiter) build.charge(text.text.length - source.text.length, path.place);
    // A value of the wrong type has not changed the field's own.
    const field = (was && build.misfits.get(was)?.field) ?? was;
    const { compat } = this.scope.settings;
    const { value, fits } = copyInto(field, text, source, compat);
    const printed = this.target.keepsBrackets && inBrackets(above) ? quotedInBrackets(value) : value;
    const next = compat ? printed : keepingText(printed, source, isTextField(path.parts));
    if (field && !fits && !(path.parts[0] === 'metadata' && path.parts[1] === 'annotations')) {
      const cause =
        field.type === 'null' ? 'the field is null' : `the field's type is ${field.type}, and the value's is not`;
      const error = this.#error(cause, 'Put a placeholder of the right type there, such as "" for text.');
      build.misfits.set(next, { field, error });
    }
    return next;
  }

  #skip(what: string): void {
    this.scope.build.warn({ code: 'skipped', message: `${what}, as in kustomize`, place: this.path.place });
  }

  #error(cause: string, hint?: string): KustardError {
    return new KustardError(
      `cannot write ${this.path.text} in ${showIdentity(this.target.id)}: ${cause}`,
      this.path.place,
      hint,
    );
  }

  readonly #refuse = (cause: string, hint?: string): never => {
    throw this.#error(cause, hint);
  };
}

export function writeField(
  scope: Scope,
  target: Resource,
  path: FieldPath,
  options: FieldOptions,
  value: Node,
): MapNode {
  const written = isIdentityField(path.parts) ? mapScalars(value, withoutLinks) : value;
  // A copy of a twin is a value of its own.
  const own = mapScalars(written, (scalar) => scope.build.sharedLabels.detach(scalar));
  const isAllAnnotations = path.parts.join('/') === 'metadata/annotations';
  const doc = isAllAnnotations ? target.docWithAnnotations : target.doc;
  if (isAllAnnotations && value !== nodeAt(doc, ...path.parts)) loseBuildAnnotations(scope.build, target, path.place);
  return scope.build.sharedLabels.settle(new FieldWrite(scope, target, path, options, own).apply(doc));
}
