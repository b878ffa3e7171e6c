import { TemplateError } from './values.js';

export interface Token {
  readonly type: 'text' | 'open' | 'close' | 'word' | 'field' | 'variable' | 'string' | 'character' | 'number' | 'sign';
  readonly text: string;
  readonly offset: number;
  /** No space parts it from the token before, as in `$a.b`. */
  readonly joined: boolean;
}

const IN_ACTION: readonly (readonly [Token['type'], RegExp])[] = [
  ['string', /"(?:[^"\\\n]|\\.)*"|`[^`]*`/y],
  ['character', /'(?:[^'\\\n]|\\.[\da-fA-F]*)'/uy],
  ['number', /[-+]?\.?\d(?:[eE][-+]|[\w.])*/y],
  ['field', /\.[\p{L}\p{Nd}_]*/uy],
  ['variable', /\$[\p{L}\p{Nd}_]*/uy],
  ['word', /[\p{L}_][\p{L}\p{Nd}_]*/uy],
  ['sign', /:=|[=|(),]/y],
];
const SPACE = ' \t\r\n';
const HYPHEN_HINT = 'a key with a hyphen needs index, as in index .labels "a-b"';

/** A template's texts, already trimmed by `{{-` and `-}}`, and the tokens of its actions. Comments are left out. */
export function tokensOf(template: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const found = pattern.exec(template)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  const refuse = (reason: string, offset: number): never => {
    throw new TemplateError(reason).at(offset);
  };
  const takeClose = (): boolean => {
    const close = take(/[ \t\r\n]+-\}\}|[ \t\r\n]*\}\}/y);
    if (close?.includes('-')) take(/[ \t\r\n]+/y);
    return close !== undefined;
  };

  function readAction(start: number): void {
    tokens.push({ type: 'open', text: '{{', offset: start, joined: false });
    while (!takeClose()) {
      const joined = take(/[ \t\r\n]+/y) === undefined;
      const offset = at;
      if (at === template.length) refuse('this action is not closed with }}', start);
      if (joined && template[at] === '-' && tokens.at(-1)?.type === 'field') refuse(HYPHEN_HINT, offset);
      if (joined && template[at] === '=') refuse('a space is expected before =', offset);
      const [type] = IN_ACTION.find(([, pattern]) => take(pattern) !== undefined) ?? [];
      const stray = /["'`]/.test(template[offset] as string)
        ? 'this quote is not closed'
        : `${template[offset]} is unexpected in an action`;
      tokens.push({ type: type ?? refuse(stray, offset), text: template.slice(offset, at), offset, joined });
    }
    tokens.push({ type: 'close', text: '}}', offset: start, joined: false });
  }

  while (at < template.length) {
    const offset = at;
    const next = template.indexOf('{{', at);
    const start = next < 0 ? template.length : next;
    at = start + 2;
    let end = start;
    if (take(/-[ \t\r\n]/y)) while (end > offset && SPACE.includes(template[end - 1] as string)) end--;
    if (end > offset) tokens.push({ type: 'text', text: template.slice(offset, end), offset, joined: false });
    if (next < 0) break;
    if (!template.startsWith('/*', at)) readAction(start);
    else if (!take(/\/\*.*?\*\//sy) || !takeClose()) refuse('this comment is not closed with */}}', start);
  }
  return tokens;
}
