import type { KustardError } from '../diagnostics/error.js';
import { looksLikeTextField } from '../kubernetes/conventions.js';
import { typeOfField } from '../kubernetes/field-type.js';
import { isWrittenNull } from '../quirks/typing.js';
import { canonicalText, resolvePlain } from '../yaml/scalars.js';
import type { Scalar } from '../yaml/tree.js';
import { type Node, scalarsIn } from '../yaml/tree.js';
import type { NodePath } from '../yaml/walk.js';
import type { Cause } from './history.js';
import type { Resource } from './resource.js';

/** A string that is copied into an untyped field stays one if it would be spelt differently, as `012` and `1.10` would. */
export function keepsSpelling(copy: Scalar, source: Scalar, types: FieldTypes): Scalar {
  const wasString = source.type === 'string' || source.style !== 'plain';
  if (copy.type === 'string' || copy.typing !== 'loose' || !wasString) return copy;
  if (copy.text !== '' && canonicalText(copy) !== copy.text) return copy.with({ type: 'string' });
  types.wereStrings.add(copy);
  return copy;
}

/** What one build knows of values that may not have the type that their field takes. */
export class FieldTypes {
  /** Copies of strings that took the type of their looks. */
  readonly wereStrings = new Set<Scalar>();
  readonly #mismatches = new Map<Scalar, { readonly field: Scalar; readonly error: KustardError }>();
  /** Whole numbers that were copied into a field for fractions, which stays one. */
  readonly inFloatFields = new Map<Scalar, Scalar>();

  get hasMismatches(): boolean {
    return this.#mismatches.size > 0;
  }

  /** A value that its field cannot hold is an error only if no later step overwrites it. */
  noteMismatch(value: Scalar, field: Scalar, error: KustardError): void {
    this.#mismatches.set(value, { field, error });
  }

  /** Another node for the same value. */
  succeed(value: Scalar, successor: Scalar): Scalar {
    const mismatch = this.#mismatches.get(value);
    if (mismatch) this.#mismatches.set(successor, mismatch);
    return successor;
  }

  /** A step has read these values as text and set them anew, so the types of their fields no longer count. */
  noteReadAsText(node: Node | undefined): void {
    if (this.hasMismatches) for (const value of scalarsIn(node)) this.#mismatches.delete(value);
  }

  mismatchOf(value: Scalar): KustardError | undefined {
    return this.#mismatches.get(value)?.error;
  }

  /** The value that gives a field its type. One of the wrong type has not changed that. */
  lastFitting(value: Scalar): Scalar {
    return this.#mismatches.get(value)?.field ?? this.inFloatFields.get(value) ?? value;
  }

  /** A value that a step wrote, with the type that its field takes. A value that its author typed is left to `check`. */
  suit(value: Scalar, path: NodePath, { id, isLocal }: Resource, { step }: Cause): Scalar {
    const wasString = this.wereStrings.delete(value);
    const mismatch = this.#mismatches.get(value);
    const looks = value.type === 'string' && !value.links ? resolvePlain(value.text) : value.type;
    const isTypedByKustomize = step !== 'patch' || (value.typing === 'quoted' && value.style === 'plain');
    // The schemas take a moment to load, and most values are plain text.
    if (step === 'function' || !isTypedByKustomize || (looks === 'string' && !mismatch)) return value;
    const takes = isLocal ? undefined : typeOfField(id, path);
    if (!takes) return wasString && looksLikeTextField(path) ? value.with({ type: 'string' }) : value;
    if (mismatch?.field.type === 'null' || isWrittenNull(value)) return value;
    if (takes === 'text' || takes === 'quantity' || (takes === 'either' && looks === 'string')) {
      if (takes !== 'quantity' || /^[-+.\d]/.test(value.text)) this.#mismatches.delete(value);
      return takes === 'text' && value.type !== 'string' ? value.with({ type: 'string' }) : value;
    }
    const fits = takes === 'boolean' ? looks === 'bool' : looks === 'int' || (takes === 'number' && looks === 'float');
    return fits && value.type === 'string' ? value.with({ type: looks, style: 'plain', typing: 'typed' }) : value;
  }
}
