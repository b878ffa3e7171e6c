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

export function skipChange({ field, context }: KeyedList, change: Node, why: string): void {
  context.warn('skipped', `this item of ${field} in the patch ${why}, as in kustomize`, change);
}
