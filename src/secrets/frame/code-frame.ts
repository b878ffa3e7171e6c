import { countUpTo, lineStarts, locate, type Place, type Source } from '../../diagnostics/place.js';
import { withInvisibleNamed } from './invisible.js';
import { maskLines } from './mask-lines.js';
import { outline } from './outline.js';
import { privateLines } from './private-parts.js';

const LINES_BEFORE = 2;
const LINES_AFTER = 1;
const WIDTH = 110;
/** A larger document has no frame. Going over it again could take the memory that its refusal is meant to save. */
const LARGEST_DOCUMENT = { characters: 2 * 1024 * 1024, lines: 50_000 };
const KUSTOMIZATION = /(?:^|\/)kustomization(?:\.ya?ml)?$/i;
/** What helm or a function printed is named in parentheses. It may have put a secret into any field. */
const PROGRAM_OUTPUT = /^\(/;

/** The lines of its document around a place, with a mask on what may be secret. Comments are left out. */
export function codeFrame(place: Place): string | undefined {
  const source = fileOf(place);
  const faulty = (locate(place)?.line ?? 0) - 1;
  if (!source || faulty >= lineStarts(source).length) return undefined;
  const [first, texts] = documentAround(source, faulty);
  if (texts.length === 0) return undefined;
  const lines = outline(texts);
  const isPrivate = PROGRAM_OUTPUT.test(source.name)
    ? new Set(lines)
    : privateLines(lines, KUSTOMIZATION.test(source.name));
  const from = Math.max(first, faulty - LINES_BEFORE);
  const gutter = String(faulty + 1 + LINES_AFTER).length;
  return maskLines(lines, isPrivate, from - first, faulty + 1 + LINES_AFTER - first)
    .flatMap((text, index) => {
      const line = from + index;
      if (line > faulty && !/\w/.test(text)) return [];
      const shown = texts[line - first]?.trimEnd() === '---' ? '---' : printable(text);
      return `${line === faulty ? '>' : ' '} ${String(line + 1).padStart(gutter)} | ${shown}`.trimEnd();
    })
    .join('\n');
}

/** The file that a place is in, unless it is secret. An inline patch is shown as a part of its kustomization. */
function fileOf({ source, secret }: Place): Source | undefined {
  if (secret || source?.secret) return undefined;
  return source?.within ? fileOf(source.within) : source;
}

/** The index of the first line of the document that holds a line, and the text of all its lines. */
function documentAround(source: Source, line: number): [number, string[]] {
  const starts = lineStarts(source);
  const offset = starts[line] as number;
  const separators = Array.from(source.text.matchAll(/^---[ \t]*(?:#.*)?$/gm), ({ index }) => index);
  const count = countUpTo(separators, offset);
  const [start, end] = [separators[count - 1] ?? 0, separators[count] ?? source.text.length + 1];
  const first = countUpTo(starts, start) - 1;
  const next = countUpTo(starts, end - 1);
  const isTooLarge = end - start > LARGEST_DOCUMENT.characters || next - first > LARGEST_DOCUMENT.lines;
  const own = isTooLarge ? [] : starts.slice(first, next);
  return [first, own.map((at, index) => source.text.slice(at, starts[first + index + 1]))];
}

function printable(text: string): string {
  return withInvisibleNamed(text.length > WIDTH ? `${text.slice(0, WIDTH)}…` : text).replaceAll('\t', '→');
}
