import type { Node, ScalarStyle } from '../tree.js';
import { blockScalar } from './block-scalar.js';
import type { TreeBuilder } from './builder.js';
import {
  COLON,
  Cursor,
  DASH,
  DOUBLE_QUOTE,
  END,
  HASH,
  LF,
  QUESTION_MARK,
  RARE_SYNTAX,
  SINGLE_QUOTE,
  TAB,
} from './cursor.js';
import { flowCollection, OPEN_LIST, OPEN_MAP } from './flow.js';
import { plainLine, plainRest, quoted, startsPlain } from './inline-scalars.js';
import { AMPERSAND, alias, BANG, type Properties, readProperty, STAR, withProperties } from './properties.js';
import type { DocumentText } from './stream.js';
import { wordKey, wordValue } from './words.js';

const PIPE = 0x7c;
const GREATER = 0x3e;

/** What stands before a value. A block map or list may start on the line of a dash, but not on that of a key. */
type Lead = 'key' | 'dash' | 'marker';

/** Reads a document, or gives nothing when it has rare syntax: `?` keys, anchors on keys, long tags. */
export function readOrdinary({ text, start, afterMarker }: DocumentText, builder: TreeBuilder): Node | undefined {
  builder.startDocument(start);
  const cursor = new Cursor(text, builder);
  if (!afterMarker) cursor.enterLine(0);
  try {
    return document(cursor);
  } catch (error) {
    if (error === RARE_SYNTAX) return undefined;
    throw error;
  }
}

function document(cursor: Cursor): Node {
  const first = cursor.nextToken();
  const column = cursor.at - cursor.lineStart;
  // JSON may be indented with tabs.
  if (first === OPEN_MAP || first === OPEN_LIST) cursor.tabColumn = -1;
  const root = value(cursor, -1, 'marker');
  if (cursor.nextToken() === END) return root;
  const isBlock = root.kind !== 'scalar' && first !== OPEN_MAP && first !== OPEN_LIST;
  if (isBlock && cursor.at - cursor.lineStart >= column) throw cursor.fault('indent');
  cursor.builder.skipLater(cursor.fault(isBlock ? 'stray' : 'afterEnd'));
  return root;
}

/** The column of the next token, which must be the first of its line. It is -1 at the end. */
function nextColumn(cursor: Cursor): number {
  if (cursor.nextToken() === END) return -1;
  if (cursor.at !== cursor.firstToken) throw cursor.fault(cursor.atIndicator(COLON) ? 'colon' : 'afterValue');
  if (cursor.tabColumn >= 0) throw cursor.fault('tab');
  return cursor.at - cursor.lineStart;
}

/** Reads the value of an entry of a collection that is indented by `indent`. */
function value(cursor: Cursor, indent: number, lead: Lead, properties?: Properties): Node {
  const { builder, at: before } = cursor;
  const code = cursor.nextToken();
  if (code === END) return builder.plain('', before);
  const { at: start, lineStart } = cursor;
  const column = start - lineStart;
  const isFirst = start === cursor.firstToken;
  const isBlockScalar = code === PIPE || code === GREATER;
  const tabAfterDash = lead === 'dash' && !properties && cursor.code(cursor.afterSpaces(before)) === TAB;
  if (isFirst ? cursor.tabColumn >= 0 : tabAfterDash) throw cursor.fault('tab');
  if (isFirst && column <= indent && !(column === indent && isBlockScalar)) {
    const isList = column === indent && lead === 'key' && cursor.atIndicator(DASH);
    return isList ? list(cursor, column) : builder.plain('', before);
  }
  const mayNest = isFirst || (lead === 'dash' && !properties);
  const word = mayNest ? wordKey(cursor) : undefined;
  if (word !== undefined) return map(cursor, column, word, 'plain', start);

  if (code === AMPERSAND || code === BANG) {
    const own = properties ?? {};
    readProperty(cursor, own);
    const node = value(cursor, indent, lead, own);
    return properties ? node : withProperties(cursor, node, own);
  }
  if (isBlockScalar) return blockScalar(cursor, indent);
  if (cursor.atIndicator(DASH)) {
    if (!mayNest) throw cursor.fault('dash');
    return list(cursor, column);
  }
  if (code === STAR || code === OPEN_LIST || code === OPEN_MAP) {
    const node = code === STAR ? alias(cursor) : flowCollection(cursor);
    if (atColon(cursor) && mayNest) throw code === STAR ? RARE_SYNTAX : cursor.fault('complexKey', start);
    if (code === STAR && properties) throw cursor.fault('properties', start);
    return node;
  }

  const style = styleOf(code);
  const text = scalarStart(cursor, code, mayNest);
  if (atColon(cursor) && cursor.lineStart === lineStart) {
    if (mayNest) return map(cursor, column, text, style, start);
    throw properties ? RARE_SYNTAX : cursor.fault('colon');
  }
  if (style === 'plain') {
    const whole = plainRest(cursor, text, indent, false);
    if (whole !== text && cursor.at !== cursor.firstToken && cursor.atIndicator(COLON))
      throw cursor.fault('keyInValue');
    return builder.plain(whole, start);
  }
  const next = cursor.code(cursor.at);
  if (cursor.lineStart !== lineStart && next !== LF && next !== HASH && next !== END) {
    throw cursor.fault('runawayQuote', start);
  }
  return builder.string(text, style, start);
}

function styleOf(code: number): ScalarStyle {
  if (code === DOUBLE_QUOTE) return 'double';
  return code === SINGLE_QUOTE ? 'single' : 'plain';
}

/** Reads a quoted scalar, or the first line of a plain one: as much as could be a key. */
function scalarStart(cursor: Cursor, code: number, mayBeKey: boolean): string {
  if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) return quoted(cursor);
  if (startsPlain(cursor, code)) return plainLine(cursor, false);
  if (mayBeKey && code === QUESTION_MARK) throw RARE_SYNTAX;
  throw cursor.fault(code === COLON ? 'noKey' : 'reserved');
}

function atColon(cursor: Cursor): boolean {
  cursor.at = cursor.afterBlanks(cursor.at);
  return cursor.atIndicator(COLON);
}

/** Reads a block map, from the colon after its first key. */
function map(cursor: Cursor, indent: number, firstKey: string, style: ScalarStyle, start: number): Node {
  const { builder } = cursor;
  const mark = builder.open(start);
  builder.key(firstKey, style, start);
  for (;;) {
    cursor.at++;
    builder.add(wordValue(cursor, indent) ?? value(cursor, indent, 'key'));
    const column = nextColumn(cursor);
    if (column < indent) return builder.closeMap(mark, start, false);
    if (column > indent) throw cursor.fault('indent');
    const { at } = cursor;
    const word = wordKey(cursor);
    if (word === undefined) key(cursor);
    else builder.key(word, 'plain', at);
  }
}

function key(cursor: Cursor): void {
  const { at, lineStart } = cursor;
  const code = cursor.code(at);
  if (code === AMPERSAND || code === BANG || code === STAR) throw RARE_SYNTAX;
  if (code === OPEN_MAP || code === OPEN_LIST) throw cursor.fault('complexKey');
  if (cursor.atIndicator(DASH)) throw cursor.fault('dashInMap');
  const text = scalarStart(cursor, code, true);
  if (!atColon(cursor) || cursor.lineStart !== lineStart) throw cursor.fault('noColon', at);
  cursor.builder.key(text, styleOf(code), at);
}

function list(cursor: Cursor, indent: number): Node {
  const { builder, at: start } = cursor;
  const mark = builder.open(start);
  for (;;) {
    builder.note('dash', cursor.at++);
    builder.add(wordValue(cursor, indent) ?? value(cursor, indent, 'dash'));
    const column = nextColumn(cursor);
    if (column > indent) throw cursor.fault('indent');
    if (column < indent || !cursor.atIndicator(DASH)) return builder.closeList(mark, start, false);
  }
}
