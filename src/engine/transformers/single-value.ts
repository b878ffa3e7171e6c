import { KustardError } from '../../diagnostics/error.js';
import type { Node, Scalar } from '../../yaml/tree.js';

/** A field that a step is about to write text into. `what` names the text, such as `the namespace`. */
export function singleValue(node: Node | undefined, what: string): Scalar | undefined {
  if (!node || node.kind === 'scalar') return node;
  throw new KustardError(`${what} cannot be written here, where a ${node.kind} stands`, node);
}
