import { isAlias, isCollection, isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import { sameValue } from '../../yaml/equal.js';
import type { Node, ScalarStyle } from '../../yaml/tree.js';
import { inlineScalar } from '../../yaml/write-scalar.js';
import { type FlowItem, joinFlow } from './flow.js';
import { type Collection, type Entry, isBlock, type Layout } from './layout.js';
import { planList, planMap, type Step } from './plan.js';
import { afterMark, blockEntry, childrenOf, flowEntry, flowValue, type Style } from './render.js';

const QUOTES: Readonly<Record<string, ScalarStyle>> = { QUOTE_SINGLE: 'single', QUOTE_DOUBLE: 'double' };
const MERGE_KEY = '<<';

/** Gives a file's nodes new values, and copies every character that need not change. */
export class Reviser {
  /** The nodes that were written with their old value. An alias of any other gives way to what it stood for. */
  readonly #intact = new Set<ParsedNode | undefined>();

  constructor(
    private readonly layout: Layout,
    private readonly style: Style,
  ) {}

  /** The new text of a node, or nothing if it has to be written afresh. */
  revise(node: ParsedNode, before: Node, after: Node, inFlow = false): string | undefined {
    const isSame = sameValue(before, after);
    const written = this.layout.text.slice(node.range[0], this.layout.end(node));
    if (isAlias(node)) return isSame && this.#holds(node) ? written : undefined;
    const isCopy = isSame && (this.layout.aliased.size === 0 || childrenOf(after).length === 0);
    const text = isCopy
      ? written
      : isCollection(node)
        ? this.#collection(node, before, after)
        : scalarText(node, after, inFlow, this.style);
    if (isSame && text !== undefined) this.#intact.add(node);
    return text;
  }

  /** Whether an alias, or each in a list of them, still stands for the same. */
  #holds(node: ParsedNode | null): boolean {
    if (isSeq(node)) return node.items.every((item) => this.#holds(item));
    return !isAlias(node) || this.#intact.has(this.layout.aliased.get(node));
  }

  #collection(node: Collection, before: Node, after: Node): string | undefined {
    const entries = this.layout.entries(node);
    let steps: Step[];
    if (isMap(node) && before.kind === 'map' && after.kind === 'map') {
      const merge = entries.find(({ key }) => key === MERGE_KEY);
      // A key that is merged in cannot be taken out.
      if (merge && !(this.#holds(merge.value) && before.keys.every((key) => after.get(key)))) return undefined;
      steps = planMap(entries, before, after);
    } else if (before.kind === 'list' && after.kind === 'list') steps = planList(entries, before, after);
    else return undefined;
    if (entries.length === 0 || childrenOf(after).length === 0) return undefined;
    return node.flow ? this.#flow(node, entries, steps, before) : this.#block(node, entries, steps, before);
  }

  #flow(node: Collection, entries: Entry[], steps: readonly Step[], parent: Node): string | undefined {
    const items = steps.flatMap((step): FlowItem[] => {
      if (!step.entry) return [[flowEntry(step.key, step.after, this.style), undefined]];
      const { entry, before, after } = step;
      if (!after) return [];
      return [[this.#inPlace(entry, before, after, parent, true) ?? flowEntry(entry.key, after, this.style), entry]];
    });
    const keepsEntries = items.length === entries.length && items.every(([, entry], index) => entry === entries[index]);
    if (!keepsEntries) return this.style.isCautious ? undefined : joinFlow(this.layout, node, entries, items);
    const ends = [node.range[0], ...entries.map(({ end }) => end)];
    const { text } = this.layout;
    const parts = items.map(([item, entry], index) => text.slice(ends[index], entry?.start) + item);
    return parts.join('') + text.slice(ends.at(-1), node.range[1]);
  }

  #block(node: Collection, entries: readonly Entry[], steps: readonly Step[], parent: Node): string {
    const { layout, style } = this;
    const column = layout.column(node.range[0]);
    const margin = ' '.repeat(column);
    const above = new Map(
      entries.map((entry, index) => [
        entry,
        layout.text.slice(entries[index - 1]?.end ?? entry.start, layout.lineStart(entry.start)),
      ]),
    );
    const isSpaced = !style.isCautious && /^[ \t]*[\r\n]/.test(above.get(entries.at(-1) as Entry) as string);
    const lines = steps.map((step) => {
      if (!step.entry) return (isSpaced ? style.lineEnd : '') + blockEntry(step.key, step.after, column, style);
      const { entry, before, after } = step;
      const gap = above.get(entry) as string;
      const text = after && this.#inPlace(entry, before, after, parent, false);
      if (text) return gap + margin + text;
      const comments = layout.commentsIn(entry).map((comment) => margin + comment + style.lineEnd);
      if (after) return gap + margin + this.#afresh(entry, after, column) + comments.join('');
      return comments.length > 0 || gap.trim() ? gap + comments.join('') : '';
    });
    return lines.join('').trimStart();
  }

  /** An entry with its value revised. One whose value is `parent` gives the tree nothing of its own, and is copied. */
  #inPlace({ start, end, value }: Entry, before: Node, after: Node, parent: Node, inFlow: boolean): string | undefined {
    const { text } = this.layout;
    if (before === parent || (!value && sameValue(before, after))) return text.slice(start, end);
    const revised = value ? this.revise(value, before, after, inFlow) : undefined;
    if (!value || revised === undefined) return undefined;
    return text.slice(start, value.range[0]) + revised + text.slice(this.layout.end(value), end);
  }

  #afresh(entry: Entry, after: Node, column: number): string {
    const { layout, style } = this;
    const staysFlow = isCollection(entry.value) && entry.value.flow && entry.value.items.length > 0;
    const value = staysFlow
      ? ` ${flowValue(after, style)}${style.lineEnd}`
      : afterMark(entry.key === undefined, after, column, style);
    const comment = layout.commentOn(entry);
    return layout.text.slice(entry.start, entry.afterMark) + value.replace(/[\r\n]/, (end) => comment + end);
  }
}

/** A value that takes a scalar's place on its line, in the same quotes. */
function scalarText(node: ParsedNode, after: Node, inFlow: boolean, { isJson }: Style): string | undefined {
  if (!isScalar(node) || after.kind !== 'scalar' || isBlock(node) || node.range[0] === node.range[1]) return undefined;
  if (!inFlow && after.text.includes('\n')) return undefined;
  return inlineScalar(after.with({ style: QUOTES[node.type ?? ''] ?? (isJson ? 'double' : 'plain') }), inFlow);
}
