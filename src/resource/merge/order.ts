/** The order of a list's items after a merge patch, and where kustomize's does harm. */
import { addTo } from '../../collections/groups.js';
import { type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { KeyedList } from './keyed-list.js';

/** As kubectl orders a list: what the patch names keeps the patch's order, and stays among the others where it was. */
export function inPatchOrder<T>(named: readonly T[], all: readonly T[]): T[] {
  const positions = new Map(all.map((item, index) => [item, index]));
  const isNamed = new Set(named);
  const order: T[] = [];
  let next = 0;
  const catchUp = (end: number): void => {
    for (; next < end; next++) if (!isNamed.has(all[next] as T)) order.push(all[next] as T);
  };
  for (const item of named) {
    catchUp(positions.get(item) ?? 0);
    order.push(item);
  }
  catchUp(all.length);
  return order;
}

const nameOf = (item: Node): string => textOf(nodeAt(item, 'name'));

/** The other variables that a container's variable refers to. Kubernetes fills in only those that stand before it. */
function referredToBy(variable: Node): string[] {
  const matches = textOf(nodeAt(variable, 'value')).matchAll(/\$\$|\$\(([^()]+)\)/g);
  return Array.from(matches, ([, name = '']) => name).filter((name) => name && name !== nameOf(variable));
}

/** Gives the variables that one needs before it: all that it refers to if it is patched, and else those that it had. */
function neededBefore({ items, changes }: KeyedList): (variable: Node) => string[] {
  const patched = new Set(changes.map(nameOf));
  const positions = new Map(items.map((item, index) => [nameOf(item), index]));
  return (variable) => {
    const own = positions.get(nameOf(variable)) ?? 0;
    return referredToBy(variable).filter((name) => patched.has(nameOf(variable)) || (positions.get(name) ?? own) < own);
  };
}

/** Moves each variable behind those that it needs. */
export function afterTheirReferences(variables: readonly Node[], list: KeyedList): Node[] {
  const needs = neededBefore(list);
  const unplaced = new Set(variables.map(nameOf));
  const waiting = new Map<string, Node[]>();
  const order: Node[] = [];
  for (const variable of variables) {
    const queue = [variable];
    for (const next of queue) {
      const missing = needs(next).find((name) => unplaced.has(name));
      if (missing) addTo(waiting, missing, next);
      else {
        order.push(next);
        unplaced.delete(nameOf(next));
        for (const freed of waiting.get(nameOf(next)) ?? []) queue.push(freed);
        waiting.delete(nameOf(next));
      }
    }
  }
  // Variables that refer to one another have no right order.
  return waiting.size > 0 ? [...variables] : order;
}

/** Warns where kustomize's order changes what a pod does. Most moves, such as a volume's, are harmless. */
export function warnOfOrder(merged: readonly Node[], { items, changes, field, context }: KeyedList): void {
  const warn = (what: string, name: string): void => {
    const place = changes.find((change) => nameOf(change) === name) as Node;
    context.warn({ code: 'fault', message: `${what}, as in kustomize`, place, repair: 'list-order' });
  };
  const names = merged.map(nameOf);
  if (field === 'initContainers') {
    const [old, staying] = [new Set(items.map(nameOf)), new Set(names)];
    const wanted = inPatchOrder(changes.map(nameOf), [...old]).filter((name) => old.has(name) && staying.has(name));
    const moved = names.filter((name) => old.has(name)).find((name, index) => name !== wanted[index]);
    if (moved) warn('the patch moves this init container to the front, so that it runs earlier', moved);
  } else if (field === 'env') {
    const [positions, patched] = [new Map(names.map((name, index) => [name, index])), new Set(changes.map(nameOf))];
    // The order of two variables that the patch adds is its author's own.
    const old = new Set(items.map(nameOf));
    const isOldAndLater = (name: string, index: number): boolean =>
      old.has(name) && (positions.get(name) ?? -1) > index;
    const early = merged.find(
      (one, index) => patched.has(nameOf(one)) && referredToBy(one).some((name) => isOldAndLater(name, index)),
    );
    if (early)
      warn(
        'the patch puts this variable before one that it refers to, so that the reference stays text',
        nameOf(early),
      );
  }
}
