import type { Place } from '../../diagnostics/place.js';
import { listFilter, listIndex } from '../../kubernetes/fields/split-path.js';
import { looseValue } from '../../quirks/typing.js';
import {
  isNull,
  type ListNode,
  listNode,
  mapNode,
  type Node,
  nodeAt,
  type Scalar,
  stringNode,
} from '../../yaml/tree.js';

/** Gets what each item has under the filter's key, if anything, and tells which items the filter's text takes. `rest` starts at the filter. */
export type PickItems = (
  values: readonly (Node | undefined)[],
  wanted: string,
  rest: readonly string[],
) => readonly boolean[];

export interface PathEdit {
  readonly path: readonly string[];
  /** Make what is missing on the way. */
  readonly create: boolean;
  /** The items of a list that a filter takes. */
  readonly pick: PickItems;
  /** A date in a filter becomes a timestamp in the item that is made for it, as in kustomize. */
  readonly keepsDates: boolean;
  readonly place: Place;
  /** The new value of a match. `old` is absent for one that is being created. `above` is the way to it, from the top. */
  readonly write: (old: Node | undefined, above: readonly Node[]) => Node;
  /** Called when the path goes on below a scalar. Gives what to put in its place. */
  readonly belowScalar: (scalar: Scalar, rest: readonly string[]) => Node;
  /** Told when a null gives way to the map or the list that the path needs. */
  readonly onNull?: ((rest: readonly string[]) => void) | undefined;
  readonly refuse: (cause: string) => never;
}

/**
 * Edits every node that a replacement's field path matches. Beyond keys and indexes, `*` takes every item of a list,
 * and `[key=value]` those that `pick` chooses.
 */
export function editMatches(root: Node, edit: PathEdit): { root: Node; matches: number } {
  const { path, create, place, refuse } = edit;
  let matches = 0;
  const trail: Node[] = [];

  function visit(found: Node | undefined, depth: number): Node | undefined {
    const part = path[depth];
    if (part === undefined) {
      if (!found && !create) return undefined;
      matches++;
      return edit.write(found, trail);
    }
    const isForList = part === '*' || listIndex(part) !== undefined || listFilter(part) !== undefined;
    if (!found || isNull(found)) {
      if (!create || part === '*') return found;
      if (found) edit.onNull?.(path.slice(depth));
      return visit(isForList ? listNode([], place) : mapNode([], place), depth);
    }
    if (found.kind === 'scalar') {
      matches++;
      return edit.belowScalar(found, path.slice(depth));
    }
    trail[depth] = found;
    if (found.kind === 'list') {
      return isForList ? visitList(found, part, depth) : refuse(`${above(depth)} is a list, and has no key ${part}`);
    }
    if (isForList && !found.get(part)) return refuse(`${above(depth)} is a map, but ${part} needs a list`);
    const child = visit(found.get(part), depth + 1);
    return child ? found.set(part, child) : found;
  }

  function visitList(list: ListNode, part: string, depth: number): ListNode {
    const descend = (item: Node): Node => visit(item, depth + 1) ?? item;
    const append = (item: Node | undefined): ListNode => {
      const made = visit(item, depth + 1);
      return made ? list.withItems([...list.items, made]) : list;
    };
    if (part === '*') return list.map(descend);
    const filter = listFilter(part);
    if (!filter) {
      const index = listIndex(part) as number;
      if (index < list.items.length) return list.map((item, at) => (at === index ? descend(item) : item));
      if (create && index === list.items.length) return append(undefined);
      return refuse(`${above(depth)} has ${list.items.length} items, so it has no index ${part}`);
    }
    const picked = edit.pick(
      list.items.map((item) => (filter.key ? nodeAt(item, filter.key) : item)),
      filter.value,
      path.slice(depth),
    );
    const before = matches;
    const edited = list.map((item, index) => (picked[index] ? descend(item) : item));
    if (!create || matches > before) return edited;
    const value = looseValue(stringNode(filter.value, place), edit.keepsDates);
    return append(filter.key ? mapNode([[filter.key, value]], place) : value);
  }

  function above(depth: number): string {
    return path.slice(0, depth).join('.') || 'the top';
  }

  return { root: visit(root, 0) ?? root, matches };
}
