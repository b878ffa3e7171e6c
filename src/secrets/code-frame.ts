import { harmless } from '../diagnostics/harmless.js';
import { countUpTo, lineStarts, locate, type Place, type Source } from '../diagnostics/place.js';
import { type Visible, visibleAround } from './visible.js';

const LINES_BEFORE = 2;
const LINES_AFTER = 1;
const WIDTH = 110;
const MASK = '***';
const INLINE_CONFIGURATION = /^(?:patch|patchesStrategicMerge|generators|transformers|validators)$/;

/** The lines around a place, with every value masked that might be a secret. Comments are left out. */
export function codeFrame(place: Place): string | undefined {
  const { source, offset } = place;
  const location = locate(place);
  if (!source || !location || !mayShow(source)) return undefined;
  const starts = lineStarts(source);
  const index = countUpTo(starts, offset) - 1;
  const visible = visibleAround(source, offset);
  const rows: string[] = [];
  const gutter = String(location.line + LINES_AFTER).length;
  for (let line = Math.max(0, index - LINES_BEFORE); line <= index + LINES_AFTER && line < starts.length; line++) {
    const text = showLine(source.text.slice(starts[line], starts[line + 1]), starts[line] as number, visible);
    if (line > index && !/\w/.test(text)) break;
    const number = String(location.line + line - index).padStart(gutter);
    rows.push(`${line === index ? '>' : ' '} ${number} | ${text}`.trimEnd());
  }
  return rows.join('\n');
}

/** Text inside another file is shown only if it is a patch or a plugin's configuration. Any other could be a Secret's. */
function mayShow({ secret, within }: Source): boolean {
  if (secret) return false;
  if (!within) return true;
  if (!within.source || !mayShow(within.source)) return false;
  const { keys } = visibleAround(within.source, within.offset);
  const before = [...keys].filter(([at]) => at <= within.offset);
  const holder = before.at(-1)?.[1] ?? '';
  return INLINE_CONFIGURATION.test(holder) && !before.some(([, key]) => /^(?:string)?data$/i.test(key));
}

function showLine(line: string, start: number, { spans }: Visible): string {
  if (/^---\s*$/.test(line)) return '---';
  const end = Math.min(line.length, WIDTH * 10);
  let shown = '';
  let gapStart = 0;
  for (let at = 0; at < end; at++) {
    const spanEnd = spans.get(start + at);
    if (spanEnd === undefined) continue;
    shown += showGap(line.slice(gapStart, at), false) + line.slice(at, spanEnd - start);
    gapStart = spanEnd - start;
    at = gapStart - 1;
  }
  shown += showGap(line.slice(gapStart, end).trimEnd(), true);
  return harmless(shown.length > WIDTH ? `${shown.slice(0, WIDTH)}…` : shown).replaceAll('\t', '→');
}

/** Keeps the indent, dashes, brackets and colon at the edges of what lies between two visible stretches. */
function showGap(gap: string, isLast: boolean): string {
  if (/^[\s:,[\]{}-]{0,6}$/.test(gap.trimStart()) && (!isLast || /^\s*(?:-|:|[\]},]*|: [[{][\]}]?,?)$/.test(gap)))
    return gap;
  const lead = /^(?::\s*)?(?:\s*- )*\s*/.exec(gap)?.[0] ?? '';
  const rest = gap.slice(lead.length);
  if (rest === '' || /^[|>][-+]?$/.test(rest)) return gap;
  if (isLast) return rest.startsWith('#') && !lead.includes(':') ? lead : lead + MASK;
  return `${lead}${MASK}${/,? ?$/.exec(rest)?.[0]}`;
}
