import type { Collection, Entry, Layout } from './layout.js';

/** The text of an entry that is to stand in the brackets, and the entry that it comes from. */
export type FlowItem = readonly [text: string, entry: Entry | undefined];

/** What stands between two entries, without the comma: the rest of the first one's line, and all before the second. */
function splitGap(gap: string): [tail: string, lead: string] {
  const text = gap.replace(/^((?:\s|#.*[\r\n])*),/, '$1');
  const at = Math.max(text.search(/[\r\n]/), 0);
  return [text.slice(0, at), text.slice(at)];
}

/** A map or list in brackets with other entries. Each keeps its own line and comment, if it had one. */
export function joinFlow({ text }: Layout, node: Collection, entries: Entry[], items: readonly FlowItem[]): string {
  const [open, close] = [node.range[0], node.range[1] - 1];
  const starts = [...entries.map(({ start }) => start), close];
  const written = [open + 1, ...entries.map(({ end }) => end)].map((from, index) => text.slice(from, starts[index]));
  const positions = new Map(entries.map((entry, index) => [entry, index]));
  const gaps = written.map(splitGap);
  const leadOf = (index: number): string => gaps[index]?.[1] ?? '';
  const lastLead = leadOf(entries.length - 1);
  const usualLead = /(?:\r\n?|\n)[ \t]*$/.exec(lastLead)?.[0] ?? (entries.length > 1 ? lastLead : ' ');
  const endsWithComma = gaps.at(-1)?.join('') !== written.at(-1);

  const parts = items.map(([item, entry], index) => {
    const was = entry && (positions.get(entry) as number);
    const own = was === undefined || (was === 0 && index > 0) ? usualLead : leadOf(was);
    const lead = index === 0 && !own.includes('#') ? leadOf(0) : own;
    const comma = index < items.length - 1 || endsWithComma ? ',' : '';
    return lead + item + comma + (was === undefined ? '' : gaps[was + 1]?.[0]);
  });
  return text[open] + (gaps[0]?.[0] ?? '') + parts.join('') + leadOf(entries.length) + text[close];
}
