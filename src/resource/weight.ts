import type { Node } from '../yaml/tree.js';

/** A followed name takes memory of its own, and may grow to the longest that Kubernetes allows. */
const LINK_WEIGHT = 253;

/**
 * About how many bytes a tree takes when written. Shared nodes count each time that they appear, and counting stops
 * soon after `most`. A tree that nests deeper than `deepest` weighs Infinity.
 */
export function weigh(node: Node, most: number, deepest: number, depth = 0): number {
  if (node.kind === 'scalar') return node.text.length + 2 + (node.links?.length ?? 0) * LINK_WEIGHT;
  if (depth > deepest) return Number.POSITIVE_INFINITY;
  const keys = node.kind === 'map' ? node.keys : undefined;
  const children = node.kind === 'map' ? node.values : node.items;
  let weight = 2;
  for (let index = 0; index < children.length && weight <= most; index++) {
    weight +=
      depth * 2 + (keys?.[index]?.length ?? 0) + weigh(children[index] as Node, most - weight, deepest, depth + 1);
  }
  return weight;
}
