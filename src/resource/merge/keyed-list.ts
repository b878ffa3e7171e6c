import type { Repair } from '../../settings/repairs.js';
import type { Node } from '../../yaml/tree.js';
import type { MergeContext } from './context.js';

/** A list of maps that have identities, and what a patch has for it. */
export interface KeyedList {
  readonly items: readonly Node[];
  readonly changes: readonly Node[];
  /** The object lacks the list, or the patch replaces it. */
  readonly isNew: boolean;
  readonly keys: readonly string[];
  /** An item's value for a key, or else the default that a CRD gives it. */
  readonly keyOf: (item: Node, key: string) => string;
  readonly field: string;
  readonly context: MergeContext;
}

export function identityIn({ keys, keyOf }: KeyedList, item: Node): string {
  return keys.map((key) => keyOf(item, key)).join('\n');
}

export function skipChange({ field, context }: KeyedList, place: Node, why: string, repair?: Repair): void {
  context.warn({
    code: 'skipped',
    message: `this item of ${field} in the patch ${why}, as in kustomize`,
    place,
    repair,
  });
}

/** Merges a patch's item into the object's. One of the two is there. */
export type MergeItem = (item: Node | undefined, change: Node | undefined) => Node | undefined;

/** Of the keys that come second, only a port's protocol has a default. */
export const KEY_DEFAULTS: ReadonlyMap<string, string> = new Map([['protocol', 'TCP']]);
