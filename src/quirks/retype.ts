/** kustomize reads and writes YAML with several libraries, and passes some values through JSON. Each leaves a trace. */

import { canonicalText, isAmbiguous } from '../yaml/scalars.js';
import { mapScalars, type Node, type Scalar, type ScalarType, type Typing } from '../yaml/tree.js';
import { truthOf } from './typing.js';

function retyped(scalar: Scalar, text: string, type: ScalarType, typing: Typing = scalar.typing): Scalar {
  if (text === scalar.text && type === scalar.type && typing === scalar.typing) return scalar;
  return scalar.with({ text, type, typing });
}

/** A bare date stays the text that was written. */
export function datesAsText<T extends Node>(node: T): T {
  return mapScalars(node, (scalar) => (scalar.type === 'timestamp' ? retyped(scalar, scalar.text, 'string') : scalar));
}

/** A bare date becomes a full timestamp, as in kustomize's output. */
export function datesAsTimestamps<T extends Node>(node: T): T {
  return mapScalars(node, (scalar) =>
    scalar.type === 'timestamp' ? retyped(scalar, canonicalText(scalar), 'string') : scalar,
  );
}

/** A tree as kustomize reads kustomizations and JSON patches: bare `yes` and `off` are booleans, even as keys. */
export function asYaml11(node: Node): Node {
  if (node.kind === 'list') return node.map(asYaml11);
  if (node.kind === 'map') {
    const keys = node.keys.map((key) => (node.quotedKeys?.has(key) ? key : String(truthOf(key) ?? key)));
    const map = node.map(asYaml11);
    if (keys.every((key, index) => key === node.keys[index])) return map;
    const entries = new Map(keys.map((key, index) => [key, map.values[index] as Node]));
    return map.withEntries([...entries.keys()], [...entries.values()]);
  }
  if (node.type === 'timestamp') return retyped(node, node.text, 'string');
  const truth = node.type === 'string' && node.typing !== 'quoted' ? truthOf(node.text) : undefined;
  return truth === undefined ? node : retyped(node, String(truth), 'bool');
}

const NEEDS_QUOTES = /^[\s!"#%&'*,>@[\]`{|}]|^[-?:](\s|$)|:(\s|$)|\s#|\s$|\p{Cc}/u;

export interface JsonTrip {
  /** Respell numbers and booleans too, which changes their looks and, in an annotation, their value. */
  readonly compat: boolean;
  /** The JSON text is read as YAML, so that every string has quotes, and every map and list its brackets. */
  readonly readAsYaml?: boolean;
}

/** A tree after a trip through JSON. It looks the same, but later writes into it get their types differently. */
export function throughJson<T extends Node>(root: T, { compat, readAsYaml = false }: JsonTrip): T {
  const visit = (node: Node): Node => {
    if (node.kind !== 'scalar') return node.map(visit).withBrackets(readAsYaml);
    const { text, type, style, typing } = node;
    if (type === 'timestamp') return retyped(node, canonicalText(node), 'string', 'quoted');
    if (type === 'null') return retyped(node, compat || !text ? 'null' : text, type, 'typed');
    if (type !== 'string') return retyped(node, compat ? canonicalText(node) : text, type, 'typed');
    if (!readAsYaml && typing === 'typed' && style === 'plain' && !isAmbiguous(text)) return node;
    // kustard's writer quotes a lone =, and kustomize's does not.
    const getsQuotes = readAsYaml || (isAmbiguous(text) && text !== '=') || NEEDS_QUOTES.test(text);
    return retyped(node, text, type, getsQuotes ? 'quoted' : 'typed');
  };
  return visit(root) as T;
}
