import { isText } from './json.js';
import { canonicalText } from './scalars.js';
import type { MapNode, Node, Scalar } from './tree.js';

/** Whether two nodes are the same once they are JSON. Style, key order and the spelling of numbers do not count. */
export function sameValue(a: Node | undefined, b: Node | undefined): boolean {
  if (a === b) return true;
  if (a?.kind === 'scalar' && b?.kind === 'scalar') return sameScalar(a, b);
  if (a?.kind === 'map' && b?.kind === 'map') return sameEntries(a, b);
  if (a?.kind !== 'list' || b?.kind !== 'list') return false;
  return a.items.length === b.items.length && a.items.every((item, index) => sameValue(item, b.items[index]));
}

function sameScalar(a: Scalar, b: Scalar): boolean {
  if (isText(a) || isText(b)) return isText(a) && isText(b) && a.text === b.text;
  return withoutSignedZero(canonicalText(a)) === withoutSignedZero(canonicalText(b));
}

function withoutSignedZero(text: string): string {
  return text === '-0' ? '0' : text;
}

function sameEntries(a: MapNode, b: MapNode): boolean {
  if (a.keys.length !== b.keys.length) return false;
  let byKey: Map<string, Node> | undefined;
  return a.keys.every((key, index) => {
    if (key === b.keys[index]) return sameValue(a.values[index], b.values[index]);
    byKey ??= new Map(b.entries());
    return sameValue(a.values[index], byKey.get(key));
  });
}
