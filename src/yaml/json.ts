import { NOWHERE, type Place } from '../diagnostics/place.js';
import { jsonLiteral, resolvePlain } from './scalars.js';
import { listNode, type MapNode, mapNode, type Node, type Scalar, scalarNode, stringNode } from './tree.js';

export interface JsonOptions {
  /** By their UTF-8 bytes, as Go sorts them. */
  readonly sortKeys?: boolean | undefined;
  /** Escape `<`, `>`, `&`, U+2028 and U+2029, as Go does. */
  readonly goEscapes?: boolean | undefined;
  readonly indent?: string | undefined;
}

const NEEDS_ESCAPE = /[^ !#-%'-;=?-[\]-~]/;
const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g;

/** Integers stay exact, and a timestamp is the text that was written. */
export function writeJson(node: Node, { sortKeys, goEscapes, indent = '' }: JsonOptions = {}): string {
  const colon = indent ? ': ' : ':';

  function quote(text: string): string {
    if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
    return goEscapes ? JSON.stringify(text).replace(ESCAPED_BY_GO, unicodeEscape) : JSON.stringify(text);
  }

  function write(value: Node, margin: string): string {
    if (value.kind === 'scalar') return isText(value) ? quote(value.text) : jsonLiteral(value);
    const inner = margin + indent;
    let text = '';
    if (value.kind === 'list') {
      for (const item of value.items) text += (text ? ',' : '[') + inner + write(item, inner);
      return text ? `${text}${margin}]` : '[]';
    }
    const { keys, values } = sortKeys ? sorted(value) : value;
    for (let index = 0; index < keys.length; index++) {
      text += (text ? ',' : '{') + inner + quote(keys[index] as string) + colon + write(values[index] as Node, inner);
    }
    return text ? `${text}${margin}}` : '{}';
  }

  return write(node, indent && '\n');
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Whether the scalar is a string once it is JSON. */
export function isText({ type }: Scalar): boolean {
  return type === 'string' || type === 'timestamp';
}

function sorted(map: MapNode): MapNode {
  return map.keys.length < 2 ? map : mapNode(map.entries().sort(([left], [right]) => byCodePoint(left, right)));
}

function byCodePoint(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** The tree of a JSON-like value. Fields that are `undefined` are left out. */
export function fromValue(value: unknown, place: Place = NOWHERE): Node {
  if (typeof value === 'string') return stringNode(value, place);
  if (Array.isArray(value)) {
    const items = value.map((item) => fromValue(item, place));
    return listNode(items, place);
  }
  if (typeof value === 'object' && value !== null) {
    const fields = (value instanceof Map ? [...value] : Object.entries(value)).filter(
      ([, field]) => field !== undefined,
    );
    const entries = fields.map(([key, field]) => [String(key), fromValue(field, place)] as const);
    return mapNode(entries, place);
  }
  const text = String(value ?? null)
    .replace('Infinity', '.inf')
    .replace('NaN', '.nan');
  return scalarNode({ text, type: resolvePlain(text), place });
}

/** What `JSON.parse` would give, so integers beyond 2^53 are rounded. `__proto__` is an own field like any other. */
export function toValue(node: Node): unknown {
  if (node.kind === 'list') return node.items.map(toValue);
  if (node.kind === 'map') return Object.fromEntries(node.entries().map(([key, value]) => [key, toValue(value)]));
  return isText(node) ? node.text : JSON.parse(jsonLiteral(node));
}
