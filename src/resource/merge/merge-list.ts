import { sameValue } from '../../yaml/equal.js';
import { KustardError } from '../../yaml/error.js';
import { isNull, type ListNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { groupBy } from '../groups.js';
import type { Shape } from '../schema/shape.js';
import type { MergeContext, MergeValue } from './context.js';
import { directiveOf, isListDirective } from './directive.js';

/** Applies a patch to a list whose items have identities. Nothing comes back when the patch deletes the list. */
export function mergeList(
  found: ListNode | undefined,
  patch: ListNode | undefined,
  shape: Shape,
  field: string,
  merge: MergeValue,
  context: MergeContext,
): ListNode | undefined {
  const directive = directiveOf(patch?.items.find(isListDirective));
  if (directive === 'delete') return undefined;
  const list = directive === 'replace' ? undefined : found;
  if (list && patch) context.onListMerge?.(patch);
  const items = list?.items.filter((item) => !isNull(item)) ?? [];
  const changes = patch?.items.filter((item) => !isListDirective(item) && !isNull(item)) ?? [];
  const keys = shape.mergeKeys ?? [];
  const merged =
    keys.length === 0
      ? mergeScalars(items, changes, field)
      : new KeyedMerge(items, changes, !list, keys, shape.items?.(), field, merge, context).result();
  if (list?.items.length === merged.length && merged.every((item, index) => item === list.items[index])) return list;
  return ((list?.items.length || !patch ? list : patch) as ListNode).withItems(merged);
}

function mergeScalars(items: readonly Node[], changes: readonly Node[], field: string): Node[] {
  const all = [...changes, ...items];
  const other = all.find((item) => item.kind !== 'scalar');
  if (other) throw new KustardError(`the items of ${field} must be single values, since it has no merge key`, other);
  return [...groupBy(all, textOf).values()].map(([first]) => first as Node);
}

/** Of the keys that come second, only a port's protocol has a default. */
const DEFAULTS: ReadonlyMap<string, string> = new Map([['protocol', 'TCP']]);

/**
 * kustomize's order: with one key, the patch's items come first, in its order. With more keys in use, the new items
 * come first and the others stay as they were.
 */
class KeyedMerge {
  readonly #keys: readonly string[];

  constructor(
    private readonly items: readonly Node[],
    private readonly changes: readonly Node[],
    private readonly isNew: boolean,
    keys: readonly string[],
    private readonly shape: Shape | undefined,
    private readonly field: string,
    private readonly merge: MergeValue,
    private readonly context: MergeContext,
  ) {
    const isUsed = (key: string): boolean => [items, changes].some((all) => all.some((item) => keyOf(item, key)));
    this.#keys = keys.filter((key, index) => index === 0 || isUsed(key));
  }

  result(): Node[] {
    const [primary] = this.#keys as [string];
    const keyless = this.changes.find((item) => !keyOf(item, primary));
    if (keyless && this.items.length === 0) {
      if (this.changes.length > 1) this.#keepAround(keyless);
      return [...this.changes];
    }
    if (keyless) {
      const hint = `Give it ${primary}, or replace the whole list with a JSON patch.`;
      throw new KustardError(
        `an item of ${this.field} in the patch lacks ${primary}, which identifies it`,
        keyless,
        hint,
      );
    }
    const keyed = this.items.filter((item) => keyOf(item, primary));
    const unkeyed = this.items.filter((item) => !keyOf(item, primary));
    if (unkeyed[0] && this.items.length + this.changes.length > 1) this.#keepAround(unkeyed[0]);
    const items = groupBy(keyed, (item) => this.#identity(item));
    const changes = groupBy(this.changes, (item) => this.#identity(item));
    const order = this.#keys.length > 1 ? this.#orderByAllKeys(items, changes) : [...changes.keys(), ...items.keys()];
    const merged = [...new Set(order)].map((id) => this.#mergeItem(items.get(id) ?? [], changes.get(id) ?? []));
    return [...merged.filter((item) => item !== undefined), ...unkeyed];
  }

  #identity(item: Node): string {
    return this.#keys.map((key) => keyOf(item, key)).join('\n');
  }

  #mergeItem(items: readonly Node[], changes: readonly Node[]): Node | undefined {
    const [item, change] = [items[0], changes[0]];
    const directive = directiveOf(change);
    if (directive === 'delete') {
      if (!item || this.#keys.every((key) => keyOf(item, key))) return undefined;
      this.#skip(change as Node, `deletes nothing unless both it and the item have ${this.#keys.join(' and ')}`);
      return item;
    }
    const repeats = this.isNew ? changes : items;
    if (repeats.length > 1) return this.#lastOf(repeats, this.isNew ? undefined : change);
    if (changes[1] && !sameValue(changes[1], change as Node))
      this.#skip(changes[1], 'repeats an earlier one, and is ignored');
    if (item && directive === 'replace') {
      this.#skip(change as Node, 'is ignored, because $patch: replace does not work on one item');
      return item;
    }
    const merged = this.merge(item, change, this.shape, this.field);
    // The keys only say which item is meant, so a tracked name in them stays.
    return this.#keys.reduce((result, key) => {
      const old = nodeAt(item, key);
      return result?.kind === 'map' && old?.kind === 'scalar' && old.links ? result.set(key, old) : result;
    }, merged);
  }

  #lastOf(repeats: readonly Node[], change: Node | undefined): Node {
    const last = repeats.at(-1) as Node;
    if (change) this.#skip(change, 'is ignored, because the object has that item twice');
    else if (repeats.some((item) => !sameValue(item, last))) {
      const message = `${this.field} has two items with the same ${this.#keys.join(' and ')}, and a patch leaves only the last`;
      this.context.warn('skipped', message, last);
    }
    return last;
  }

  #orderByAllKeys(items: Map<string, Node[]>, changes: Map<string, Node[]>): string[] {
    const [primary, ...others] = this.#keys as [string, ...string[]];
    const isPartial = (item: Node): boolean => others.some((key) => !keyOf(item, key));
    const byPrimary = groupBy([...this.changes, ...this.items], (item) => keyOf(item, primary));
    const isPatch = new Set(this.changes);
    const alike = (item: Node, fill: (key: string) => string | undefined): Node[] =>
      (byPrimary.get(keyOf(item, primary)) ?? []).filter(
        (other) =>
          this.#identity(other) !== this.#identity(item) &&
          others.every((key) => {
            const [a, b] = [keyOf(item, key) || fill(key), keyOf(other, key) || fill(key)];
            return a === undefined || b === undefined || a === b;
          }),
      );
    const withDefaults = (item: Node): Node[] => alike(item, (key) => DEFAULTS.get(key));
    const confusedWith = (item: Node): Node[] => alike(item, () => undefined);

    const fresh: string[] = [];
    for (const [id, [change]] of changes as Map<string, [Node]>) {
      if (!items.has(id) && withDefaults(change).some((other) => !isPatch.has(other))) {
        this.#skip(change, `is ignored, because only one of it and the object's item has ${others.join(' and ')}`);
        continue;
      }
      if (!items.has(id)) fresh.push(id);
      const lost = this.isNew
        ? false
        : isPartial(change) || confusedWith(change).some((other) => !isPatch.has(other) && !items.has(id));
      if (lost && confusedWith(change).length > 0 && directiveOf(change) !== 'delete') this.#keepPair(change);
    }
    const listed = this.isNew ? this.changes : this.items;
    const positions = new Map(listed.map((item, index) => [item, index]));
    const dropped = new Set<string>();
    for (const [index, item] of listed.entries()) {
      if (!isPartial(item)) continue;
      // kustomize lets an item without the later keys displace each earlier one with its first key.
      for (const earlier of confusedWith(item).filter((other) => (positions.get(other) ?? index) < index)) {
        if (withDefaults(item).includes(earlier)) dropped.add(this.#identity(earlier));
        else this.#keepPair(earlier);
      }
    }
    const lastFirst = new Set(listed.map((item) => this.#identity(item)).reverse());
    const staying = [...lastFirst].reverse().filter((id) => !dropped.has(id));
    return this.isNew ? staying : [...fresh, ...staying];
  }

  #keepAround(keyless: Node): void {
    const message = `an item of ${this.field} lacks ${this.#keys[0]}; kustomize would drop others when it is patched`;
    this.context.warn('kept', message, keyless);
  }

  #keepPair(item: Node): void {
    const message = `${this.field} has ${this.#keys[0]} ${keyOf(item, this.#keys[0] as string)} for two protocols; kustomize would lose one`;
    this.context.warn('kept', message, item);
  }

  #skip(change: Node, why: string): void {
    this.context.warn('skipped', `this item of ${this.field} in the patch ${why}, as in kustomize`, change);
  }
}

function keyOf(item: Node, key: string): string {
  return textOf(nodeAt(item, key));
}
