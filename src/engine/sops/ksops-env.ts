/**
 * An env file as KSOPS reads it, with Go's godotenv. Live Secrets depend on where that differs from `env-files`:
 * `a#b` is whole, `$NAME` is an earlier value, and double quotes take escapes.
 */
import { KustardError } from '../../diagnostics/error.js';
import { type Scalar, stringNode } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import type { OpenFile } from '../load/read-file.js';

const BLANKS_AND_COMMENTS = /(?:\s+|#.*)*/y;
const KEY = /(?:export[ \t]+)?([\p{L}\p{N}_.-]+)[ \t]*[=:][ \t]*/uy;
const VALUE = /"(.*?)(?<!\\)"|'(.*?)(?<!\\)'|(?!["'])([^\r\n]*)/sy;
const VARIABLE = /(\\?)\$\(?\{?([A-Z\d_]*)\}?/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r' };

export function readKsopsEnv(build: BuildContext, file: OpenFile): [string, Scalar][] {
  const source = file.source();
  const values = new Map<string, Scalar>();
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(source.text);
    at += match?.[0].length ?? 0;
    return match;
  };
  for (take(BLANKS_AND_COMMENTS); at < source.text.length; take(BLANKS_AND_COMMENTS)) {
    const place = { source, offset: at, secret: 'value' } as const;
    const key = take(KEY)?.[1];
    if (!key) throw new KustardError('this line must be written KEY=value', place);
    const match = take(VALUE);
    if (!match) throw new KustardError('a quote that opens on this line is never closed', place);
    const expand = (text: string): string =>
      text.replace(VARIABLE, (whole: string, backslash: string, name: string) => {
        if (backslash || !name) return whole.slice(backslash.length);
        const value = values.get(name)?.text;
        if (value === undefined) {
          const message = 'KSOPS takes a $ in this value for a variable that is not set, and leaves that part out';
          build.warn({ code: 'skipped', message, place, hint: 'Put the value in single quotes to keep it whole.' });
        }
        build.charge(value?.length ?? 0, place);
        return value ?? '';
      });
    const [, double, single, bare = ''] = match;
    const text = single?.replace(/'$/, '') ?? expand(double === undefined ? withoutComment(bare) : unescaped(double));
    build.countValues(1, place);
    values.set(key, stringNode(text, place));
  }
  return [...values];
}

/** It is the last ` #` that starts the comment. */
function withoutComment(text: string): string {
  const start = Math.max(text.lastIndexOf(' #'), text.lastIndexOf('\t#'));
  return (start < 0 ? text : text.slice(0, start)).trim();
}

/** godotenv takes an escaped quote at the very end for a closing one too, which leaves its backslash. */
function unescaped(text: string): string {
  const lines = text.replace(/"$/, '').replace(/\\(.)/g, (whole: string, letter: string) => ESCAPES[letter] ?? whole);
  return lines.replace(/\\([^$])/g, '$1');
}
