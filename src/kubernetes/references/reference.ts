import type { Scalar } from '../../yaml/tree.js';
import { itemsOf, type Node, nodeAt } from '../../yaml/tree.js';
import type { NodePath } from '../../yaml/walk.js';
import type { GroupKind } from '../fields/reference-row.js';

/** What must be on for kustard to follow a reference: the setting, or one of two repairs. */
export type Needs = 'crd-aware' | 'reference-fields' | 'reference-kinds';

/** A name or a namespace where it is written: a whole value, or a part of one. */
export interface Mention {
  readonly text: string;
  readonly path: NodePath;
  readonly scalar: Scalar;
  readonly start: number;
}

/** One place in an object that names another object. */
export interface Reference {
  readonly name: Mention;
  /** Without it, the referrer's own namespace is meant. */
  readonly namespace?: Mention | undefined;
  readonly mayMean: (type: GroupKind) => boolean;
  readonly needs: Needs;
}

export function wholeValue(scalar: Scalar, path: NodePath): Mention {
  return { text: scalar.text, path, scalar, start: 0 };
}

export function valueAt(root: Node, path: NodePath): Node | undefined {
  let node: Node | undefined = root;
  for (const step of path) node = typeof step === 'number' ? itemsOf(node)[step] : nodeAt(node, step);
  return node;
}
