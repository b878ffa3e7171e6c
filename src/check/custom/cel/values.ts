import { isText, toValue } from '../../../yaml/json.js';
import { canonicalText } from '../../../yaml/scalars.js';
import { isNull, type Node, type Scalar } from '../../../yaml/tree.js';
import { type Schema, schemaOfField } from '../schema.js';
import { convert } from './library.js';

const RESERVED =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };

/** The name by which a rule reaches a property that is no identifier. */
function escaped(key: string): string {
  return RESERVED.test(key) ? `__${key}__` : key.replace(/__|[./-]/g, (sign) => `__${ESCAPES[sign]}__`);
}

function scalarValue(scalar: Scalar, { type, format }: Schema): unknown {
  if (!isText(scalar)) {
    const value = toValue(scalar);
    if (!Number.isInteger(value) || type === 'number') return value;
    return BigInt(scalar.type === 'int' ? canonicalText(scalar) : (value as number));
  }
  if (format === 'duration') return convert('duration(self)', scalar.text);
  if (format === 'date' || format === 'date-time') return new Date(scalar.text);
  return format === 'byte' ? new Uint8Array(Buffer.from(scalar.text, 'base64')) : scalar.text;
}

/** A value as a rule sees it: whole numbers are `int`, text has the type of its format, and a null property is absent. */
export function celValue(node: Node, schema: Schema = {}): unknown {
  if (node.kind === 'scalar') return scalarValue(node, schema);
  if (node.kind === 'list') return node.items.map((item) => celValue(item, schema.items ?? {}));
  const map = new Map<string, unknown>();
  for (const [key, child] of node.entries()) {
    if (isNull(child) && schema.properties) continue;
    const value = celValue(child, schemaOfField(schema, key));
    map.set(key, value);
    if (schema.properties) map.set(escaped(key), value);
  }
  return map;
}
