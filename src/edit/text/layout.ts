/** Where things stand in a person's YAML file, as the `yaml` package finds them. */
import {
  type CST,
  isCollection,
  isMap,
  isPair,
  isScalar,
  isSeq,
  type ParsedNode,
  parseAllDocuments,
  visit,
} from 'yaml';
import type { Style } from './render.js';

export type Collection = Extract<ParsedNode, { items: unknown }>;

/** A pair of a map or an item of a list, from its key or dash to the end of its value. */
export interface Entry {
  readonly key: string | undefined;
  readonly value: ParsedNode | null;
  readonly start: number;
  /** Just after the colon or the dash. */
  readonly afterMark: number;
  readonly end: number;
}

const OPTIONS = { schema: 'failsafe', keepSourceTokens: true, uniqueKeys: false, prettyErrors: false } as const;
const LAYOUT_TOKENS = new Set(['space', 'newline', 'comment', 'comma']);

export function isBlock(node: ParsedNode | null): boolean {
  return isCollection(node) ? !node.flow : isScalar(node) && !!node.type?.startsWith('BLOCK');
}

export class Layout {
  readonly root: ParsedNode | undefined;
  readonly isValid: boolean;
  /** The node that each alias repeats. */
  readonly aliased = new Map<ParsedNode, ParsedNode | undefined>();
  readonly style: Style;
  readonly #blockScalars: ParsedNode[] = [];
  #hashesInText: Set<number> | undefined;

  /** `text` ends with a line end. */
  constructor(readonly text: string) {
    const documents = parseAllDocuments(text.replace(/\r(?!\n)/g, '\n'), OPTIONS);
    const document = documents.find(({ contents }) => isCollection(contents)) ?? documents[0];
    this.root = isCollection(document?.contents) ? document.contents : undefined;
    this.isValid = !document?.errors.length;
    const anchors = new Map<string, ParsedNode>();
    const indents: { map?: number; list?: number; item?: number } = {};
    visit(document ?? null, {
      Alias: (_, alias) => void this.aliased.set(alias as ParsedNode, anchors.get(alias.source)),
      Value: (_, value, path) => {
        const [node, parent] = [value as ParsedNode, path.at(-1)];
        if (node.anchor) anchors.set(node.anchor, node);
        if (!isBlock(node)) return;
        const column = this.column(node.range[0]);
        if (isScalar(node)) this.#blockScalars.push(node);
        else if (isSeq(parent)) indents.item ??= column - this.column((parent as ParsedNode).range[0]);
        else if (isPair(parent) && isScalar(parent.key)) {
          indents[isMap(node) ? 'map' : 'list'] ??= column - this.column(parent.key.range?.[0] ?? 0);
        }
      },
    });
    const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    const isJson = this.root?.range !== undefined && /^\{\s*"/.test(text.slice(this.root.range[0]));
    this.style = { map: indents.list || 2, list: 0, item: 2, ...indents, lineEnd, isJson };
  }

  lineStart(offset: number): number {
    let start = offset;
    while (start > 0 && !'\r\n'.includes(this.text[start - 1] as string)) start--;
    return start;
  }

  column(offset: number): number {
    return offset - this.lineStart(offset);
  }

  /** The end of what a sticky pattern matches at an offset. */
  #past(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : offset;
  }

  /** The offset after a node. For a block, that is the start of a line. */
  end(node: ParsedNode): number {
    return isCollection(node) && !node.flow ? (this.entries(node).at(-1) as Entry).end : node.range[1];
  }

  /** In a block, an entry runs to the end of its line, and on over comments that are indented as its contents. */
  entries(node: Collection): Entry[] {
    const tokens = (node.srcToken as CST.BlockMap | CST.BlockSequence | CST.FlowCollection)
      .items as CST.CollectionItem[];
    const filled = tokens.filter((item) => item.value || item.sep || item.start.some(isContent));
    const comments = (indent: number): RegExp => new RegExp(`(?:[ \\t]{${indent},}#.*(?:\\r\\n?|\\n))*`, 'y');
    const deeper = comments(node.flow ? 0 : this.column(node.range[0]) + 1);
    return node.items.map((item, index) => {
      const { start: before, key: keyToken, sep, value: valueToken } = filled[index] as CST.CollectionItem;
      const [key, value] = isPair(item) ? [item.key, item.value] : [undefined, item];
      const start = (before.find(isContent) ?? keyToken ?? valueToken ?? sep?.[0])?.offset as number;
      const mark = [...before, ...(sep ?? [])].find(({ type }) => type === 'seq-item-ind' || type === 'map-value-ind');
      const afterMark = mark ? mark.offset + 1 : start;
      const last = Math.max(value ? this.end(value) : (key?.range[1] ?? 0), afterMark);
      // A new field must not come between the last one and an item of it that is commented out.
      const closing = node === this.root && index === node.items.length - 1 ? comments(0) : deeper;
      const end = node.flow ? last : this.#past(closing, this.#past(/(?<![\r\n])[^\r\n]*(?:\r\n?|\n)/y, last));
      return { key: isScalar(key) ? key.source : undefined, value, start, afterMark, end };
    });
  }

  /** The comments that have a line of their own within an entry. */
  commentsIn({ start, end }: Entry): string[] {
    this.#hashesInText ??= new Set(
      this.#blockScalars.flatMap(({ range }) => this.#hashLines(range[0], range[1]).map(({ offset }) => offset)),
    );
    return this.#hashLines(start, end).flatMap(({ offset, line }) => (this.#hashesInText?.has(offset) ? [] : line));
  }

  /** The lines that start with `#`. In a block of text they are no comments. */
  #hashLines(start: number, end: number): { offset: number; line: string }[] {
    const found = this.text.slice(start, end).matchAll(/^([ \t]*)(#.*)/gm);
    return Array.from(found, ({ index, 1: margin = '', 2: line = '' }) => ({
      offset: start + index + margin.length,
      line,
    }));
  }

  /** The comments after an entry's colon or dash and after its value, with the blanks before them. */
  commentOn({ value, afterMark }: Entry): string {
    const isInline = value && !isBlock(value) && value.range[0] < value.range[1];
    const after = (offset: number, pattern: RegExp): string =>
      pattern.exec(this.text.slice(offset, this.#past(/.*/y, offset)))?.[1] ?? '';
    // Between the mark and its comment may stand an anchor, a tag and the head of a block.
    return (
      after(afterMark, /^(?:[ \t]+[&!|>]\S*)*([ \t]+#.*)/) + (isInline ? after(value.range[1], /^([ \t]+#.*)/) : '')
    );
  }

  /** The block of text that ends the file, if one does. */
  lastBlockScalar(): ParsedNode | undefined {
    return this.#blockScalars.findLast(({ range }) => range[1] === this.text.length);
  }
}

function isContent({ type }: CST.SourceToken): boolean {
  return !LAYOUT_TOKENS.has(type);
}
