import type { DocumentComments } from './comments.js';
import { blockHeader, blockLines, doubleQuoted, singleQuoted, styleOf, tagOf } from './go-scalars.js';
import type { Written } from './layout.js';

const LONGEST_KEY = 128;

/** Prints a document as kustomize does: two spaces of indent, dashes at their key's indent, lines never folded. */
export function printDocument(root: Written, { head, foot }: DocumentComments): string {
  const printer = new Printer();
  if (head) {
    printer.comment(head, 0);
    printer.text += '\n';
  }
  printer.comment(root.head, 0);
  printer.value(root, -2, 0);
  if (foot) printer.footer(foot);
  return printer.text;
}

class Printer {
  text = '';
  /** What the current line holds. An entry may still start on a line with nothing but dashes. */
  private line: 'nothing' | 'indent' | 'dashes' | 'bracket' | 'content' = 'nothing';
  private column = 0;
  /** An empty line parts a foot comment from the next line, if that has the same indent. */
  private footIndent = -1;
  /** The comment after a key's colon, until there is a line to put it on. */
  private keyComment = '';

  private startLine(indent: number): void {
    const sharesLine =
      (this.line === 'dashes' && this.column < indent) || (this.line === 'indent' && this.column <= indent);
    if (this.line !== 'nothing' && !sharesLine) this.endLine();
    if (this.footIndent === indent) this.endLine();
    this.text += ' '.repeat(indent - this.column);
    [this.line, this.column, this.footIndent] = ['indent', indent, -1];
  }

  private endLine(): void {
    this.text += '\n';
    [this.line, this.column] = ['nothing', 0];
  }

  private put(text: string): void {
    this.text += text;
    this.line = 'content';
  }

  /** Parted by a space from what stands before it. */
  private word(text: string): void {
    this.put(this.line === 'content' || this.line === 'dashes' ? ` ${text}` : text);
  }

  private indicator(character: string, indent: number): void {
    this.startLine(indent);
    this.text += character;
    [this.line, this.column] = ['dashes', indent + 1];
  }

  comment(comment: string, indent: number): void {
    if (!comment) return;
    this.startLine(indent);
    this.lineComment(comment, indent);
  }

  private lineComment(comment: string, indent: number): void {
    if (!comment) return;
    // go-yaml parts two comments that meet on one line without indent.
    const lines = indent === 0 && this.line === 'content' ? comment.replace('\n', '\n\n') : comment;
    this.word(lines.replace(/\n$/, '').replace(/\n(?!\n)/g, `\n${' '.repeat(indent)}`));
    this.endLine();
  }

  private foot(comment: string, indent: number): void {
    this.comment(comment, indent);
    if (comment) this.footIndent = indent;
  }

  footer(comment: string): void {
    this.footIndent = 0;
    this.comment(comment, 0);
  }

  /** A node in a block that is indented by `outer`, with its comments. A block list is indented by `listIndent`. */
  value(node: Written, outer: number, listIndent: number): void {
    const indent = Math.max(outer, 0);
    if (isBlock(node)) {
      this.properties(node);
      if (node.kind === 'map') this.map(node, outer + 2);
      else this.list(node, listIndent);
    } else if (!this.inline(node, indent + 2, false)) this.lineComment(node.line, indent);
    this.foot(node.foot, indent);
  }

  private properties(node: Written): void {
    const tag = tagOf(node);
    if (node.anchor) this.word(`&${node.anchor}`);
    if (tag) this.word(tag.startsWith('!') ? tag : `!<${tag}>`);
  }

  private map(map: Written, indent: number): void {
    let waiting = '';
    for (const [key, value] of pairs(map)) {
      this.comment(key.head || waiting, indent);
      this.startLine(indent);
      this.keyComment = key.line || this.keyComment;
      const isLong = needsMark(key);
      if (isLong) this.indicator('?', indent);
      this.inline(key, indent + 2, false, !isLong);
      if (isLong) this.indicator(':', indent);
      else this.put(':');
      this.value(this.withKeyComment(value, indent), indent, isLong ? indent + 2 : indent);
      // A comment between a key and a value that is no block moves below the entry.
      waiting = isBlock(value) || value.flow ? '' : value.head;
      this.foot(key.foot, indent);
    }
    this.comment(waiting, indent);
  }

  private withKeyComment(value: Written, indent: number): Written {
    const line = this.keyComment;
    if (!line || !(isBlock(value) || (value.kind === 'scalar' && !value.line))) return value;
    this.keyComment = '';
    if (value.kind === 'scalar') return { ...value, line };
    this.lineComment(line, indent);
    return value;
  }

  private list(list: Written, indent: number): void {
    for (const item of list.children) {
      this.comment(item.head, indent);
      this.indicator('-', indent);
      this.value({ ...item, head: '' }, indent, indent + 2);
    }
  }

  /** Anything but a block map or list. Tells whether it has printed the node's line comment. */
  private inline(node: Written, indent: number, inFlow: boolean, isKey = false): boolean {
    this.properties(node);
    if (node.kind === 'alias') this.word(`*${node.text}`);
    else if (node.kind === 'scalar') return this.scalar(node, indent, inFlow, isKey);
    else this.flow(node, indent);
    return false;
  }

  private scalar(node: Written, indent: number, inFlow: boolean, isKey: boolean): boolean {
    const { text } = node;
    const style = styleOf(node, inFlow, isKey);
    if (style === 'double') this.word(doubleQuoted(text));
    else if (style === 'single') this.word(singleQuoted(text, ' '.repeat(indent)));
    else if (style === 'plain' && text) this.word(text);
    else if (style === 'plain') this.line = 'content';
    else {
      this.word(blockHeader(text, style));
      if (node.line) this.lineComment(node.line, indent);
      else this.endLine();
      this.put(blockLines(text, style, ' '.repeat(indent)));
      if (text.endsWith('\n')) this.line = 'nothing';
      return true;
    }
    return false;
  }

  private flow(node: Written, indent: number): void {
    const isMap = node.kind === 'map';
    this.word(isMap ? '{' : '[');
    this.line = 'bracket';
    let needsComma = false;
    let [waiting, foot] = [node.head, ''];
    for (const [key, value] of isMap ? pairs(node) : node.children.map((item) => [undefined, item] as const)) {
      if (needsComma) this.put(',');
      this.foot(foot, indent);
      this.comment((key ?? value).head || waiting, indent);
      if (this.isAtLineStart()) this.startLine(indent);
      if (key) this.flowKey(key, indent);
      const line = value.line || (value.flow ? '' : (key?.line ?? ''));
      this.inline(key ? value : { ...value, head: '' }, indent + 2, true);
      needsComma = value.flow || !(line || value.foot);
      if (!needsComma) this.put(',');
      this.lineComment(line, indent);
      this.foot(value.foot, indent);
      [waiting, foot] = [key && !value.flow ? value.head : '', key?.foot ?? ''];
    }
    if (isMap && needsComma && (waiting || foot || node.foot)) this.put(',');
    this.foot(foot, indent);
    if (isMap) this.comment(waiting, indent);
    else if (this.isAtLineStart()) this.startLine(indent - 2);
    this.put(isMap ? '}' : ']');
  }

  private isAtLineStart(): boolean {
    return this.line === 'nothing';
  }

  private flowKey(key: Written, indent: number): void {
    const isLong = needsMark(key);
    if (isLong) this.word('?');
    this.inline(key, indent + 2, true, true);
    this.put(isLong ? ' :' : ':');
  }
}

function isBlock(node: Written): boolean {
  return !node.flow && node.children.length > 0;
}

function needsMark({ text }: Written): boolean {
  return Buffer.byteLength(text) > LONGEST_KEY || /[\r\n\u0085\u2028\u2029]/.test(text);
}

function* pairs({ children }: Written): Generator<readonly [Written, Written]> {
  for (let index = 0; index < children.length; index += 2)
    yield [children[index], children[index + 1]] as [Written, Written];
}
