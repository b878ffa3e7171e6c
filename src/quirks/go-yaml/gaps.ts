/** Some comment lines that belong together. They go to the first node that stands at or after `due`. */
export interface Comment {
  readonly role: 'head' | 'line' | 'foot';
  readonly text: string;
  readonly due: number;
  readonly at: number;
}

/** The stretch between two tokens, which holds comments. */
export interface Gap {
  /** Where the token before it stands. */
  readonly after: number;
  /** Whether a comment right below that token, with an empty line after it, speaks of the token. */
  readonly takesFoot: boolean;
  /** The indent of the innermost block that is open. */
  readonly indent: number;
  readonly inFlow: boolean;
  /** Where each comment that has a line of its own starts. */
  readonly starts: readonly number[];
}

const REST_OF_LINE = /[^\r\n]*/y;
const FOLLOWING = /(\r\n|\n[ \t]*[\r\n])?\s*(.?)/y;

export function commentAt(text: string, at: number): string {
  REST_OF_LINE.lastIndex = at;
  return REST_OF_LINE.exec(text)?.[0] ?? '';
}

export function columnAt(text: string, at: number): number {
  return at === 0 ? 0 : at - text.lastIndexOf('\n', at - 1) - 1;
}

/** Where the last character before an offset stands that is not white space. It is -1 when there is none. */
export function lastContent(text: string, before: number): number {
  let at = before - 1;
  while (at >= 0 && text.charCodeAt(at) <= 0x20) at--;
  return at;
}

/**
 * Groups the comments of a gap as go-yaml does. They are the head of what follows, except for a group that is the foot
 * of what came before: one that touches it and ends at the gap's first empty line, one that is followed by a line
 * outside the block, and one before a closing bracket.
 */
export function groupComments(text: string, { after, takesFoot, indent, inFlow, starts }: Gap): Comment[] {
  const comments: Comment[] = [];
  const [first] = starts;
  if (first === undefined) return comments;
  const breaksBefore = text.slice(lastContent(text, first) + 1, first).split('\n').length - 1;
  let noEmptyLineYet = breaksBefore <= 1;
  let due = after;
  let group = { text: '', at: first, index: 0 };

  starts.forEach((at, index) => {
    const line = commentAt(text, at);
    group = group.text ? { ...group, text: `${group.text}\n${line}` } : { text: line, at, index };
    const end = at + line.length;
    FOLLOWING.lastIndex = end;
    const [skipped = '', emptyLine, next = ''] = FOLLOWING.exec(text) ?? [];
    const nextAt = end + skipped.length - next.length;
    const column = columnAt(text, group.at);
    const closeFoot = (isOutdented: boolean, nextDue: number): void => {
      comments.push({ role: 'foot', text: group.text, due: isOutdented ? group.at : due, at: group.at });
      [group.text, due] = ['', nextDue];
    };

    // go-yaml takes the LF of a CRLF for an empty line.
    if (emptyLine || !next) {
      // It also counts a group that starts on the gap's second line as touching.
      const touches = takesFoot && breaksBefore === 1 && group.index <= 1;
      if (noEmptyLineYet && (touches || column < indent)) closeFoot(column < indent, end + 1);
      else if (emptyLine) group.text += '\n';
      noEmptyLineYet = false;
    }
    if (!group.text || !next) return;
    const nextColumn = columnAt(text, nextAt);
    if (inFlow && (next === ']' || next === '}')) closeFoot(column < indent, nextAt);
    else if (nextColumn < indent && nextColumn !== column) closeFoot(false, nextAt);
  });
  if (group.text) comments.push({ role: 'head', text: group.text, due: group.at, at: group.at });
  return comments;
}
