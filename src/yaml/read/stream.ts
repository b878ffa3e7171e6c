import { KustardError } from '../../diagnostics/error.js';
import type { TreeBuilder } from './builder.js';

/** One document, with LF for every line end. */
export interface DocumentText {
  readonly text: string;
  /** Where the text starts in the cleaned stream. */
  readonly start: number;
  /** It starts on the line of its `---`, where no block map or list may. */
  readonly afterMarker: boolean;
}

const ORDINARY = /[\t\n -~\u00a0-\ufefe\uff00-\ufffd]*/y;
const CONTROL = /[^\t\n -~\u00a0-\ufffd]/;
/** The CR of a CRLF, and the byte order marks that files bring along when they are joined. */
const REMOVED = /\r(?=\n)|(?<![^\r\n])\ufeff+/g;
const ONLY_COMMENT = /^[ \t]*(?:#|$)/;
const CONTENT = /^[ \t]*(?!%YAML 1\.[12]\b)[^ \t\n#]/m;

/** Cuts a text at each line that starts with `---`, as kustomize does before it parses. */
export function* splitDocuments(builder: TreeBuilder): Generator<DocumentText> {
  const { text } = builder.source;
  ORDINARY.lastIndex = 0;
  const isOrdinary = ORDINARY.test(text) && ORDINARY.lastIndex === text.length;
  const stream = isOrdinary ? text : clean(builder);
  for (const part of splitAtMarkers(stream, builder)) {
    const document = cutAtEndMarker(part, builder);
    if (!isOrdinary) refuseControls(document, builder);
    if (CONTENT.test(document.text)) yield document;
  }
}

function clean(builder: TreeBuilder): string {
  const { removed } = builder;
  const shortened = builder.source.text.replace(REMOVED, (match: string, at: number) => {
    const place = at - removed.length;
    for (let count = 0; count < match.length; count++) removed.push(place);
    return '';
  });
  return shortened.replace(/[\r\u0085]/g, '\n');
}

/** The start of the next line that begins with a marker, from a line's start. */
function findMarker(text: string, marker: '\n---' | '\n...', from: number): number {
  if (text.startsWith(marker.slice(1), from)) return from;
  const at = text.indexOf(marker, from);
  return at < 0 ? -1 : at + 1;
}

function endOfLine(text: string, from: number): number {
  const at = text.indexOf('\n', from);
  return at < 0 ? text.length : at;
}

function* splitAtMarkers(stream: string, builder: TreeBuilder): Generator<DocumentText> {
  let start = 0;
  let afterMarker = false;
  for (let at = findMarker(stream, '\n---', 0); at >= 0; ) {
    const end = endOfLine(stream, at);
    const rest = stream.slice(at + 3, end);
    if (ONLY_COMMENT.test(rest)) {
      yield { text: stream.slice(start, at), start, afterMarker };
      [start, afterMarker] = [end + 1, false];
    } else if (at > start) throw builder.fault('separator', at);
    else if (/^[ \t]/.test(rest)) [start, afterMarker] = [at + 3, true];
    at = findMarker(stream, '\n---', end + 1);
  }
  yield { text: stream.slice(start), start, afterMarker };
}

function cutAtEndMarker(document: DocumentText, builder: TreeBuilder): DocumentText {
  const { text, start } = document;
  for (let at = findMarker(text, '\n...', 0); at >= 0; at = findMarker(text, '\n...', endOfLine(text, at) + 1)) {
    if (/[^ \t\n]/.test(text.charAt(at + 3))) continue;
    const more = text
      .slice(at)
      .replace(/^\.\.\.(?!\S)/gm, '   ')
      .search(CONTENT);
    if (more >= 0) builder.skip(builder.fault('afterEnd', start + at + more));
    return { ...document, text: text.slice(0, at) };
  }
  return document;
}

function refuseControls({ text, start }: DocumentText, builder: TreeBuilder): void {
  const at = text.search(CONTROL);
  if (at < 0 || isJson(text)) return;
  const code = text.charCodeAt(at).toString(16).toUpperCase().padStart(4, '0');
  const hint = code === '0000' ? 'Save the file as UTF-8.' : 'Remove it, or write it as an escape in double quotes.';
  throw new KustardError(`the control character U+${code} is not allowed in YAML`, builder.place(start + at), hint);
}

/** JSON allows some characters in its strings that YAML does not. */
function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
