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
    const child = children[index] as Node;
    weight += depth * 2 + (keys === undefined ? 0 : (keys[index] as string).length);
    // Most nodes are such scalars, and a call for each would take most of the time.
    if (child.kind === 'scalar' && child.links === undefined) weight += child.text.length + 2;
    else weight += weigh(child, most - weight, deepest, depth + 1);
  }
  return weight;
}
