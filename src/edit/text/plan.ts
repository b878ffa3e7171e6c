import { sameValue } from '../../yaml/equal.js';
import type { ListNode, MapNode, Node } from '../../yaml/tree.js';
import type { Entry } from './layout.js';

/** What becomes of one entry of a map or list. Without `after` it goes, and without `entry` it is new. */
export type Step =
  | { readonly entry: Entry; readonly before: Node; readonly after: Node | undefined }
  | { readonly entry: undefined; readonly key: string | undefined; readonly after: Node };

/** The file's keys stay in their order, and new ones go last. Of a repeated key, only the last one counts. */
export function planMap(entries: readonly Entry[], before: MapNode, after: MapNode): Step[] {
  const [old, wanted] = [new Map(before.entries()), new Map(after.entries())];
  const written = new Map(entries.map((entry) => [entry.key, entry]));
  const kept = entries.map((entry): Step => {
    const [was, now] = [old.get(entry.key as string), wanted.get(entry.key as string)];
    const isIdle = !was || (now && written.get(entry.key) !== entry);
    return isIdle ? { entry, before, after: before } : { entry, before: was, after: now };
  });
  const added = [...wanted].filter(([key, value]) => !written.has(key) && !sameValue(old.get(key), value));
  return [...kept, ...added.map(([key, value]) => ({ entry: undefined, key, after: value }))];
}

/** An item that an edit changed still has its place in the file, and is known by that. */
export function planList(entries: readonly Entry[], before: ListNode, after: ListNode): Step[] {
  const unclaimed = new Map<number, number[]>();
  before.items.forEach(({ offset }, index) => void unclaimed.set(offset, [...(unclaimed.get(offset) ?? []), index]));
  const origins = after.items.map(({ source, offset }) => (source ? unclaimed.get(offset)?.shift() : undefined));
  const claimed = new Set(origins);
  const stepAt = (index: number, now?: Node): Step => ({
    entry: entries[index] as Entry,
    before: before.items[index] as Node,
    after: now,
  });
  const steps: Step[] = [];
  let next = 0;
  const passTo = (end: number): void => {
    for (; next < end; next++) if (!claimed.has(next)) steps.push(stepAt(next));
  };
  after.items.forEach((item, index) => {
    const origin = origins[index];
    passTo(origin ?? 0);
    steps.push(origin === undefined ? { entry: undefined, key: undefined, after: item } : stepAt(origin, item));
  });
  passTo(entries.length);
  return steps;
}
