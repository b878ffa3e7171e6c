/** kustomize prints a map or a list in the brackets that it was written in, and there some values need quotes. */
import { itemsOf, mapScalars, type Node, type Scalar, stringNode } from '../yaml/tree.js';
import { goStyle } from './go-yaml/style.js';

function isInBrackets(node: Node): boolean {
  return node.kind !== 'scalar' && node.inBrackets;
}

/** An untyped copy below these nodes. Quotes, which the empty text needs too, make it a string. */
export function copiedIntoBrackets(copy: Scalar, above: readonly Node[]): Scalar {
  const needsQuotes = copy.typing === 'loose' && goStyle(copy.text, 'plain', true) !== 'plain';
  return needsQuotes && above.some(isInBrackets) ? copy.with({ type: 'string' }) : copy;
}

function withEmptyNullsQuoted(node: Node): Node {
  return mapScalars(node, (scalar) => (scalar.type === 'null' && !scalar.text ? stringNode('', scalar) : scalar));
}

/** A map or a list that is copied below these nodes. */
export function treeInBrackets(copy: Node, above: readonly Node[]): Node {
  return above.some(isInBrackets) ? withEmptyNullsQuoted(copy) : copy;
}

/** A map or a list keeps its brackets through a patch unless it was empty, and the patch's empty values become "". */
export function patchedInBrackets(merged: Node, value: Node, change: Node): Node {
  if (!isInBrackets(value)) return merged;
  const wasEmpty = (value.kind === 'map' ? value.keys : itemsOf(value)).length === 0;
  return wasEmpty || withEmptyNullsQuoted(change) === change ? merged : withEmptyNullsQuoted(merged);
}
