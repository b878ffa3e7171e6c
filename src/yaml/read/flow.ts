import type { Node } from '../tree.js';
import { COLON, type Cursor, DASH, DOUBLE_QUOTE, END, QUESTION_MARK, SINGLE_QUOTE } from './cursor.js';
import { plainLine, plainRest, quoted, startsPlain } from './inline-scalars.js';
import { AMPERSAND, alias, BANG, type Properties, readProperty, STAR, withProperties } from './properties.js';

export const OPEN_LIST = 0x5b;
export const OPEN_MAP = 0x7b;
const CLOSE_LIST = 0x5d;
const CLOSE_MAP = 0x7d;
const COMMA = 0x2c;

/** Reads `[…]` or `{…}`, and so all of JSON. Unlike YAML 1.2, go-yaml lets its lines have any indent. */
export function flowCollection(cursor: Cursor): Node {
  const { builder, at: start, lineStart } = cursor;
  const isMap = cursor.code(cursor.at++) === OPEN_MAP;
  const close = isMap ? CLOSE_MAP : CLOSE_LIST;
  const mark = builder.open(start);
  for (let code = cursor.nextToken(); code !== close; code = cursor.nextToken()) {
    if (code === END) throw cursor.fault('openBracket', start);
    entry(cursor, isMap);
    const next = cursor.nextToken();
    if (next === COMMA) cursor.at++;
    else if (next !== close) {
      // A bracket that was left open shows only where the lines after it stop making sense.
      const isOpen =
        next === END || (cursor.lineStart > lineStart && !cursor.text.includes(isMap ? '}' : ']', cursor.at));
      throw isOpen ? cursor.fault('openBracket', start) : cursor.fault('comma');
    }
  }
  builder.note('close', cursor.at++);
  return isMap ? builder.closeMap(mark, start, true) : builder.closeList(mark, start, true);
}

function entry(cursor: Cursor, inMap: boolean): void {
  const { builder, at: start, lineStart } = cursor;
  const first = cursor.code(start);
  // In brackets, go-yaml takes a question mark for the start of a key even with no space after it.
  const isMarkedKey = first === QUESTION_MARK;
  if (isMarkedKey) cursor.at++;
  if (endsValue(first)) throw cursor.fault(first === COLON ? 'noKey' : 'noValue');
  const node = flowNode(cursor);
  // JSON, too, may have its colon on a later line than its key.
  const mayWrap = isMarkedKey || first === DOUBLE_QUOTE;
  const hasValue = cursor.nextToken() === COLON && (cursor.lineStart === lineStart || mayWrap);
  if (!inMap && !hasValue && !isMarkedKey) {
    builder.add(node);
    return;
  }
  if (node.kind !== 'scalar') throw cursor.fault('complexKey', start);
  const mark = inMap ? 0 : builder.open(start);
  builder.key(node.text, node.style, start);
  if (hasValue) cursor.at++;
  builder.add(hasValue ? flowNode(cursor) : builder.plain('', start));
  if (!inMap) builder.add(builder.closeMap(mark, start, true));
}

function endsValue(code: number): boolean {
  return code === COMMA || code === CLOSE_LIST || code === CLOSE_MAP || code === COLON || code === END;
}

function flowNode(cursor: Cursor): Node {
  let code = cursor.nextToken();
  if (code === STAR) return alias(cursor);
  if (code !== AMPERSAND && code !== BANG) return content(cursor, code);
  const properties: Properties = {};
  for (; code === AMPERSAND || code === BANG; code = cursor.nextToken()) readProperty(cursor, properties);
  if (code === STAR) throw cursor.fault('properties');
  return withProperties(cursor, content(cursor, code), properties);
}

function content(cursor: Cursor, code: number): Node {
  const { builder, at } = cursor;
  if (code === DOUBLE_QUOTE) return builder.string(quoted(cursor), 'double', at);
  if (code === SINGLE_QUOTE) return builder.string(quoted(cursor), 'single', at);
  if (code === OPEN_LIST || code === OPEN_MAP) return flowCollection(cursor);
  if (endsValue(code)) return builder.plain('', at);
  if (code === QUESTION_MARK || !startsPlain(cursor, code)) throw cursor.fault(code === DASH ? 'dash' : 'reserved');
  return builder.plain(plainRest(cursor, plainLine(cursor, true), -1, true), at);
}
