import type { Node, Scalar } from './tree.js';

/** The keys and indexes that lead to a node. */
export type NodePath = readonly (string | number)[];

/** The path is only valid during the call. */
export type ScalarChange = (scalar: Scalar, path: NodePath) => Scalar;

/** Changes every scalar of a tree that an earlier version of the tree does not have in the same place. */
export function mapWritten<T extends Node>(before: Node | undefined, after: T, change: ScalarChange): T {
  const path: (string | number)[] = [];
  const visit = (old: Node | undefined, node: Node): Node => {
    if (old === node) return node;
    if (node.kind === 'scalar') return change(node, path);
    const olds = old?.kind === 'map' ? old.values : old?.kind === 'list' ? old.items : undefined;
    let index = 0;
    return node.map((child, key) => {
      // Keys seldom move. One that did counts as written, which is quicker than looking for it.
      const earlier = old?.kind !== 'map' || old.keys[index] === key ? olds?.[index] : undefined;
      index++;
      if (earlier === child) return child;
      path.push(key);
      const next = visit(earlier, child);
      path.pop();
      return next;
    });
  };
  return visit(before, after) as T;
}

export function mapWithPaths<T extends Node>(node: T, change: ScalarChange): T {
  return mapWritten(undefined, node, change);
}
