import { addTo } from '../../collections/groups.js';
import type { Field } from '../values/field.js';

/** An object of the build, as something that others refer to. */
export interface Member {
  readonly object: Field;
  readonly kind: string;
  readonly name: string;
  /** Empty for one that gets its namespace when it is applied, or has none. */
  readonly namespace: string;
  readonly earlierNames: readonly string[];
}

export function memberOf(object: Field, earlierNames: readonly string[]): Member {
  const text = (...keys: string[]): string => object.get(...keys).text;
  return {
    object,
    kind: text('kind'),
    name: text('metadata', 'name'),
    namespace: text('metadata', 'namespace'),
    earlierNames,
  };
}

/** Members by a key and their namespace. Where either side names no namespace, the two may well meet. */
export class MemberIndex<T = Member> {
  readonly #anywhere = new Map<string, T[]>();
  readonly #within = new Map<string, T[]>();

  add(key: string, namespace: string, member: T): void {
    addTo(this.#anywhere, key, member);
    addTo(this.#within, `${namespace} ${key}`, member);
  }

  find(key: string, namespace: string): readonly T[] {
    if (!namespace) return this.#anywhere.get(key) ?? [];
    return this.#within.get(`${namespace} ${key}`) ?? this.#within.get(` ${key}`) ?? [];
  }
}
