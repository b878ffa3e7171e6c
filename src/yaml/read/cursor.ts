import type { KustardError } from '../../diagnostics/error.js';
import type { TreeBuilder } from './builder.js';
import type { Fault } from './faults.js';

export const END = -1;
export const TAB = 0x09;
export const LF = 0x0a;
export const SPACE = 0x20;
export const DOUBLE_QUOTE = 0x22;
export const HASH = 0x23;
export const SINGLE_QUOTE = 0x27;
export const DASH = 0x2d;
export const COLON = 0x3a;
export const QUESTION_MARK = 0x3f;

/** Thrown at syntax that is left to the `yaml` package. */
export const RARE_SYNTAX = Symbol('rare syntax');

const SPACES = / */y;

/** A position in one document. */
export class Cursor {
  readonly text: string;
  at = 0;
  lineStart = 0;
  /** Where the first token of the current line stands, if that is known. */
  firstToken = -1;
  /** The column of a tab in the current line's indent, or -1. */
  tabColumn = -1;

  constructor(
    private readonly written: string,
    readonly builder: TreeBuilder,
  ) {
    // To go-yaml these two end a line, but stay in a value as they are.
    const hasSeparators = written.includes('\u2028') || written.includes('\u2029');
    this.text = hasSeparators ? written.replace(/[\u2028\u2029]/g, '\n') : written;
  }

  code(at: number): number {
    return at < this.text.length ? this.text.charCodeAt(at) : END;
  }

  isBlankAt(at: number): boolean {
    return this.code(at) <= SPACE;
  }

  /** Whether the next token is this character with a blank after it. */
  atIndicator(code: number): boolean {
    return this.code(this.at) === code && this.isBlankAt(this.at + 1);
  }

  /** The line break at an offset, as it goes into a value. */
  breakAt(at: number): string {
    return this.written.charAt(at);
  }

  afterSpaces(at: number): number {
    SPACES.lastIndex = at;
    SPACES.test(this.text);
    return SPACES.lastIndex;
  }

  afterBlanks(from: number): number {
    let at = from;
    for (let code = this.code(at); code === SPACE || code === TAB; code = this.code(at)) at++;
    return at;
  }

  beforeBlanks(from: number, limit: number): number {
    let at = from;
    while (at > limit && this.text.charCodeAt(at - 1) <= SPACE) at--;
    return at;
  }

  endOfLine(from: number): number {
    const at = this.text.indexOf('\n', from);
    return at < 0 ? this.text.length : at;
  }

  /** Moves past the indent of the line that starts here. */
  enterLine(start: number): void {
    let at = this.afterSpaces(start);
    this.tabColumn = this.code(at) === TAB ? at - start : -1;
    if (this.tabColumn >= 0) at = this.afterBlanks(at);
    this.lineStart = start;
    this.at = this.firstToken = at;
  }

  /** Moves to the next token, and gives its first character. */
  nextToken(): number {
    for (;;) {
      const code = this.code(this.at);
      if (code === LF) this.enterLine(this.at + 1);
      else if (code === SPACE || code === TAB) this.at++;
      else if (code === HASH) this.skipComment();
      else return code;
    }
  }

  skipComment(): void {
    this.builder.note('comment', this.at);
    this.at = this.endOfLine(this.at);
  }

  /** Moves past line breaks and the indents after them, and gives what they fold into. */
  fold(): string {
    const first = this.breakAt(this.at);
    let more = '';
    for (this.enterLine(this.at + 1); this.code(this.at) === LF; this.enterLine(this.at + 1))
      more += this.breakAt(this.at);
    return first === '\n' ? more || ' ' : first + more;
  }

  fault(name: Fault, at: number = this.at): KustardError {
    return this.builder.fault(name, at);
  }
}
