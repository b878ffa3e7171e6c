import { itemsOf, type MapNode, type Node, nodeAt } from '../../yaml/tree.js';
import type { NodePath } from '../../yaml/walk.js';

export interface PodSpec {
  readonly path: NodePath;
  readonly node: MapNode;
}

function isContainer(node: Node): boolean {
  return nodeAt(node, 'name') !== undefined || nodeAt(node, 'image') !== undefined;
}

/** The pod specs of a custom resource, found by their shape: a map with a list of `containers`. */
export function podSpecsIn(doc: MapNode): PodSpec[] {
  const found: PodSpec[] = [];
  const path: (string | number)[] = [];
  const visit = (node: Node, step: string | number): void => {
    if (node.kind === 'scalar') return;
    path.push(step);
    if (node.kind === 'list') node.items.forEach(visit);
    else if (itemsOf(node.get('containers')).some(isContainer)) found.push({ path: [...path], node });
    else for (const [index, value] of node.values.entries()) visit(value, node.keys[index] as string);
    path.pop();
  };
  for (const [key, value] of doc.entries()) if (key !== 'metadata' && key !== 'status') visit(value, key);
  return found;
}
