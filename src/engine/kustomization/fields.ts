import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { truthOf } from '../../quirks/typing.js';
import { canonicalText } from '../../yaml/scalars.js';
import { isNull, type MapNode, mapNode, type Node, type Scalar, stringNode } from '../../yaml/tree.js';
import { findName } from './field-names.js';

/** What to do about a field that is not known: kustomize refuses it in some files and passes over it in others. */
export type OnUnknown = (error: KustardError, isMisspelt: boolean) => void;

export const refuseUnknown: OnUnknown = (error) => {
  throw error;
};

/**
 * A map of configuration, read field by field. As in kustomize, names ignore case and a null is the same as nothing.
 * Any single value serves as text, so `newTag: 1.10` is the text that was written.
 */
export class Fields<Name extends string = string> {
  readonly node: MapNode;
  readonly #keys = new Map<string, string>();

  constructor(
    node: Node,
    known: readonly Name[],
    /** The map as messages name it, such as `an images entry`. */
    what: string,
    readonly onUnknown: OnUnknown,
  ) {
    if (node.kind !== 'map' && !isNull(node)) throw new KustardError(`${what} must be a map`, node, fieldsHint(known));
    const map = node.kind === 'map' ? node : mapNode([], node);
    this.node = map;
    for (const key of map.keys) {
      const name = findName(known, key);
      if (name === undefined) {
        const shown = /^[\w.-]{1,60}$/.test(key) ? `the field ${key}` : 'this field';
        const near = didYouMean(key, known);
        const error = new KustardError(`${shown} is unknown in ${what}`, map.placeOf(key), near ?? fieldsHint(known));
        onUnknown(error, near !== undefined);
      } else if (this.#keys.has(name)) {
        throw new KustardError(`the field ${name} is given twice`, map.placeOf(key));
      } else this.#keys.set(name, key);
    }
  }

  get(name: Name): Node | undefined {
    const key = this.#keys.get(name);
    const value = key === undefined ? undefined : this.node.get(key);
    return isNull(value) ? undefined : value;
  }

  /** Where a field stands, or the map if it lacks the field. */
  place(name: Name): Place {
    const key = this.#keys.get(name);
    return key === undefined ? this.node : this.node.placeOf(key);
  }

  /** A field's text with its place. An absent field has no text. */
  scalar(name: Name): Scalar {
    return asText(this.get(name) ?? stringNode('', this.place(name)), name);
  }

  text(name: Name): string {
    return this.#keys.has(name) ? this.scalar(name).text : '';
  }

  flag(name: Name): boolean {
    const value = this.get(name);
    const truth = value?.kind === 'scalar' && value.style === 'plain' ? truthOf(value.text) : undefined;
    if (value && truth === undefined) throw new KustardError(`${name} must be true or false, without quotes`, value);
    return truth ?? false;
  }

  integer(name: Name): number {
    const value = this.get(name);
    if (!value) return 0;
    const isNumber =
      value.kind === 'scalar' && (value.type === 'int' || value.type === 'float') && /\d/.test(value.text);
    const number = isNumber ? Number(canonicalText(value)) : Number.NaN;
    if (!Number.isSafeInteger(number)) throw new KustardError(`${name} must be a whole number, without quotes`, value);
    return number;
  }

  list(name: Name): readonly Node[] {
    const value = this.get(name);
    if (value && value.kind !== 'list')
      throw new KustardError(`${name} must be a list`, value, 'Start each entry with "- ".');
    return value?.items ?? [];
  }

  scalars(name: Name): Scalar[] {
    return this.list(name).map((item) => asText(item, `each entry of ${name}`));
  }

  /** A map of texts, such as labels. */
  pairs(name: Name): [string, Scalar][] {
    const value = this.get(name);
    if (value && value.kind !== 'map') throw new KustardError(`${name} must be a map of keys to values`, value);
    return value?.entries().map(([key, item]) => [key, asText(item, `each value of ${name}`)]) ?? [];
  }

  child<Inner extends string>(name: Name, known: readonly Inner[]): Fields<Inner> {
    return new Fields(this.get(name) ?? mapNode([], this.place(name)), known, name, this.onUnknown);
  }

  children<Inner extends string>(name: Name, known: readonly Inner[]): Fields<Inner>[] {
    return this.list(name).map((item) => new Fields(item, known, `an entry of ${name}`, this.onUnknown));
  }
}

function asText(node: Node, what: string): Scalar {
  if (node.kind !== 'scalar') throw new KustardError(`${what} must be text, not a ${node.kind}`, node);
  return node.type === 'string' ? node : stringNode(node.type === 'null' ? '' : node.text, node);
}

function fieldsHint(known: readonly string[]): string | undefined {
  return known.length <= 12 ? `Its fields are ${known.join(', ')}.` : undefined;
}
