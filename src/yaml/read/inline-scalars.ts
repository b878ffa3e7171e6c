import { COLON, type Cursor, DASH, END, HASH, LF, QUESTION_MARK, SINGLE_QUOTE } from './cursor.js';

const PLAIN_STOP = /\n|:(?![^ \t\n])|[ \t]#/g;
const PLAIN_STOP_IN_FLOW = /[\n,?[\]{}]|:(?![^ \t\n])|[ \t]#/g;
const SINGLE_STOP = /['\n]/g;
const DOUBLE_STOP = /["\\\n]/g;
const INDICATORS = new Uint8Array(128);
for (const character of ',[]{}#&*!|>\'"%@`') INDICATORS[character.charCodeAt(0)] = 1;

const ESCAPES = new Map(
  Object.entries({
    ...{ 0: '\0', a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r', e: '\x1b' },
    ...{ N: '\u0085', _: '\u00a0', L: '\u2028', P: '\u2029' },
    ...{ '\t': '\t', ' ': ' ', '"': '"', "'": "'", '/': '/', '\\': '\\' },
  }),
);
const CODE_ESCAPE = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y;

function find(stop: RegExp, text: string, from: number): number {
  stop.lastIndex = from;
  return stop.test(text) ? stop.lastIndex - 1 : text.length;
}

export function startsPlain(cursor: Cursor, code: number): boolean {
  if (code === DASH || code === COLON || code === QUESTION_MARK) return !cursor.isBlankAt(cursor.at + 1);
  return code >= INDICATORS.length || INDICATORS[code] === 0;
}

/** Reads a plain scalar as far as it goes on this line, and stops at what ends it. */
export function plainLine(cursor: Cursor, inFlow: boolean): string {
  const start = cursor.at;
  cursor.at = find(inFlow ? PLAIN_STOP_IN_FLOW : PLAIN_STOP, cursor.text, start);
  return cursor.text.slice(start, cursor.beforeBlanks(cursor.at, start));
}

/** Adds the further lines of a plain scalar: outside brackets, those that are indented more than `indent`. */
export function plainRest(cursor: Cursor, firstLine: string, indent: number, inFlow: boolean): string {
  let text = firstLine;
  while (cursor.code(cursor.at) === LF) {
    const gap = cursor.fold();
    const code = cursor.code(cursor.at);
    if (code === END || code === HASH) break;
    if (cursor.tabColumn >= 0 && cursor.tabColumn <= indent && !inFlow) throw cursor.fault('tab');
    if (!inFlow && cursor.at - cursor.lineStart <= indent) break;
    const line = plainLine(cursor, inFlow);
    if (line === '') break;
    text += gap + line;
  }
  return text;
}

/** Reads a scalar in either kind of quotes. Unlike YAML 1.2, go-yaml lets its lines have any indent. */
export function quoted(cursor: Cursor): string {
  const start = cursor.at++;
  const single = cursor.code(start) === SINGLE_QUOTE;
  let text = '';
  let hasEscapes = false;
  for (;;) {
    const from = cursor.at;
    const stop = find(single ? SINGLE_STOP : DOUBLE_STOP, cursor.text, from);
    const code = cursor.code(stop);
    if (code === END) throw cursor.fault('openQuote', start);
    text += cursor.text.slice(from, code === LF ? cursor.beforeBlanks(stop, from) : stop);
    cursor.at = code === LF ? stop : stop + 1;
    if (code === LF) text += cursor.fold();
    else if (code !== cursor.code(start)) {
      text += escaped(cursor, start);
      hasEscapes = true;
    } else if (single && cursor.code(cursor.at) === SINGLE_QUOTE) {
      text += "'";
      cursor.at++;
    } else return hasEscapes ? text.replace(/\p{Cs}/gu, '\ufffd') : text;
  }
}

function escaped(cursor: Cursor, quoteStart: number): string {
  const { text, at } = cursor;
  if (cursor.code(at) === LF) {
    const gap = cursor.fold();
    return cursor.breakAt(at) === '\n' ? gap.replace(' ', '') : gap.slice(1);
  }
  const simple = ESCAPES.get(text.charAt(at));
  if (simple !== undefined) {
    cursor.at++;
    return simple;
  }
  CODE_ESCAPE.lastIndex = at;
  if (!CODE_ESCAPE.test(text)) throw at < text.length ? cursor.fault('escape') : cursor.fault('openQuote', quoteStart);
  cursor.at = CODE_ESCAPE.lastIndex;
  return String.fromCodePoint(Number.parseInt(text.slice(at + 1, cursor.at), 16));
}
