import { type Comment, columnAt, commentAt, groupComments, lastContent } from './gaps.js';
import type { Layout, Written } from './layout.js';

export interface DocumentComments {
  readonly head: string;
  readonly foot: string;
}

/** A piece of the text that comments can stand between. */
interface Token {
  readonly kind: 'start' | 'key' | 'value' | 'dash' | 'open' | 'close';
  readonly node: Written;
  readonly at: number;
  /** The indent of the innermost block around it. */
  readonly indent: number;
  /** Whether what follows it is inside brackets. */
  readonly inFlow: boolean;
  /** The block collections that end after it, innermost first, with their indents. */
  readonly ends: { readonly block: Written; readonly indent: number }[];
}

const ENDS_WITH_PROPERTY = /(?:^|\s)[&!]\S*$/;

/** Gives each comment to the node that go-yaml gives it to, which decides where it is printed again. */
export function attachComments(text: string, layout: Layout): DocumentComments {
  const tokens = listTokens(text, layout);
  const starts = [...commentsAbove(text, layout.start), ...layout.marks.comment];
  const queue = new CommentQueue();
  let head = '';
  let next = 0;
  tokens.forEach((token, index) => {
    const first = next;
    while ((starts[next] ?? Infinity) < (tokens[index + 1]?.at ?? Infinity)) next++;
    const comments = commentsAfter(text, token, starts.slice(first, next));
    if (token.kind === 'start' && !/^---/m.test(text.slice(0, layout.start))) head = splitOffTitle(comments);
    for (const comment of comments) queue.add(comment);
    give(token, queue);
    endBlocks(text, token, comments, queue);
  });
  moveFeetToKeys(layout.root);
  const last = queue.take(Infinity);
  return { head, foot: last.foot || last.head };
}

function listTokens(text: string, { root, marks }: Layout): Token[] {
  const tokens: Token[] = [];
  const dashes = marks.dash.values();
  const closers = marks.close.values();
  const add = (kind: Token['kind'], node: Written, at: number, indent: number, inFlow: boolean): void => {
    tokens.push({ kind, node, at, indent, inFlow, ends: [] });
  };
  const visit = (node: Written, isKey: boolean, outer: number, inFlow: boolean): void => {
    if (node.kind === 'scalar' || node.kind === 'alias') {
      if (node.text !== '' || node.style !== 'plain') add(isKey ? 'key' : 'value', node, node.at, outer, inFlow);
      return;
    }
    const indent = node.flow ? outer : columnAt(text, node.at);
    const hasBrackets = node.flow && /[[{]/.test(text.charAt(node.at));
    if (hasBrackets) add('open', node, node.at, indent, true);
    node.children.forEach((child, index) => {
      if (node.kind === 'list' && !node.flow) add('dash', child, dashes.next().value ?? node.at, indent, false);
      visit(child, node.kind === 'map' && index % 2 === 0, indent, node.flow);
    });
    if (hasBrackets) add('close', node, closers.next().value ?? node.at, indent, inFlow);
    // A list that is not indented below its key is no block of its own.
    if (!node.flow && (indent > outer || node === root)) tokens.at(-1)?.ends.push({ block: node, indent });
  };
  add('start', root, -1, 0, false);
  visit(root, false, 0, false);
  return tokens;
}

/** The comments before the `---` of the first document, and on its line. */
function commentsAbove(text: string, start: number): number[] {
  return [...text.slice(0, start).matchAll(/#.*/g)].map((match) => match.index);
}

function commentsAfter(text: string, token: Token, starts: readonly number[]): Comment[] {
  const { kind, node, indent, inFlow } = token;
  const [first] = starts;
  if (first === undefined) return [];
  if (kind === 'start') return commentsAtStart(text, starts);
  const previous = lastContent(text, first);
  const lastLine = text.slice(previous - columnAt(text, previous), previous + 1);
  const afterProperty = (kind === 'key' || kind === 'dash') && ENDS_WITH_PROPERTY.test(lastLine);
  const sharesLine = !text.slice(previous, first).includes('\n') && (kind !== 'dash' || afterProperty);
  const isBlockScalar = node.style === 'literal' || node.style === 'folded';
  const runsOn =
    kind === 'value' && node.kind === 'scalar' && (isBlockScalar || (node.style === 'plain' && !sharesLine));
  const isOnFirstLine = columnAt(text, previous) === previous && !runsOn && !text.startsWith(',', previous);
  const rest = groupComments(text, {
    after: kind === 'key' || afterProperty ? previous : token.at,
    takesFoot: (kind !== 'key' || afterProperty) && !isOnFirstLine,
    indent,
    inFlow,
    starts: starts.slice(sharesLine ? 1 : 0),
  });
  if (!sharesLine) return rest;
  return [{ role: 'line', text: commentAt(text, first), due: afterProperty ? previous : token.at, at: -1 }, ...rest];
}

function commentsAtStart(text: string, starts: readonly number[]): Comment[] {
  const marker = /^---(?![^ \t\r\n])/m.exec(text.slice(0, starts.at(-1)))?.index ?? Infinity;
  const gap = { after: -1, takesFoot: false, indent: 0, inFlow: false };
  const below = starts.filter((at) => at > marker);
  return [
    ...groupComments(text, { ...gap, starts: starts.filter((at) => at < marker) }),
    ...groupComments(text, { ...gap, takesFoot: marker > 0, starts: below }),
  ];
}

/** Takes what stands above the last empty line out of a document's first comment. */
function splitOffTitle(comments: Comment[]): string {
  const [first] = comments;
  const cut = first ? `${first.text}\n`.lastIndexOf('\n\n') : -1;
  if (!first || cut < 0) return '';
  comments[0] = { ...first, text: first.text.slice(cut + 2) };
  return first.text.slice(0, cut);
}

function give({ kind, node, at }: Token, queue: CommentQueue): void {
  if (kind === 'start') return;
  if (kind === 'dash') {
    const isBareBlock = node.children.length > 0 && !node.flow && !node.anchor && !node.tag;
    queue.gather(at);
    if (isBareBlock) node.head = queue.takeHead();
    return;
  }
  const { head, line, foot } = queue.take(at);
  Object.assign(node, kind === 'close' ? { line, foot } : { head, line, foot });
}

/** A block ends at the first comment that is indented as it is, so that the comment can be its foot. */
function endBlocks(text: string, token: Token, comments: readonly Comment[], queue: CommentQueue): void {
  const own = comments.filter(({ role }) => role !== 'line');
  let end = own[0] ? own[0].at - 1 : token.at + 1;
  for (const { block, indent } of token.ends) {
    const aligned = own.filter(({ at }) => columnAt(text, at) === indent);
    // Without such a comment, a block that has no indent lasts to the end of the document.
    end = indent === 0 ? (aligned[0]?.at ?? Infinity) : (aligned.find(({ at }) => at >= end)?.at ?? end);
    if (block.kind === 'map') block.foot = queue.take(end, 'head').foot;
  }
}

/** In a map, the comment below an entry is kept by the entry's key. */
function moveFeetToKeys(node: Written): void {
  const { children } = node;
  for (const child of children) moveFeetToKeys(child);
  if (node.kind !== 'map') return;
  const move = (from: Written, to: Written | undefined): void => {
    if (to && from.foot) [to.foot, from.foot] = [from.foot, ''];
  };
  for (let index = 0; index < children.length; index += 2) {
    const key = children[index] as Written;
    if (!node.flow) move(key, children[index - 2]);
    if (!key.foot) move(children[index + 1] as Written, key);
  }
  if (!node.flow) move(node, children.at(-2));
}

/** Comments that wait for their node, in the order of the text. */
class CommentQueue {
  private readonly comments: Comment[] = [];
  private next = 0;
  private ready = { head: '', line: '', foot: '' };

  add(comment: Comment): void {
    this.comments.push(comment);
  }

  gather(upTo: number, stopAt?: Comment['role']): void {
    for (let comment = this.comments[this.next]; comment; comment = this.comments[++this.next]) {
      if (comment.due > upTo || comment.role === stopAt) return;
      const { role, text } = comment;
      this.ready[role] += this.ready[role] ? `\n${text}` : text;
    }
  }

  take(upTo: number, stopAt?: Comment['role']): Record<Comment['role'], string> {
    this.gather(upTo, stopAt);
    const taken = this.ready;
    this.ready = { head: '', line: '', foot: '' };
    return taken;
  }

  takeHead(): string {
    const { head } = this.ready;
    this.ready.head = '';
    return head;
  }
}
