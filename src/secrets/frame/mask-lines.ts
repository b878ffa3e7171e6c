import type { Line } from './outline.js';

const MASK = '***';
/** All that is shown of a private part, as `path: value`: what it is, what it aims at, and which files it names. */
const OPEN_IN_PRIVATE = [
  /^(?:patches\.patch\.)?(?:apiVersion: (?:[\w.-]+\/)?(?:v\d\w*|builtin)|kind: [A-Z][A-Za-z]*|op: [a-z]{3,7})$/,
  /^(?:patches\w*\.patch\.)?path: \/(?:stringData|data|metadata|type)\b/,
  /^(?:\w+Generator|helmCharts)\.(?:name|namespace|type|behavior|files|envs|repo|version|releaseName|\w*[vV]aluesFiles?): /,
  /^(?:\w+Generator|helmCharts)\.(?:options\.)?\w+: "?(?:true|false)"?$/,
  /^patches\w*\.(?:path|target\.(?:group|version|kind|name|namespace)): /,
  /^(?:replacements\.)?(?:source|targets(?:\.select|\.reject)?)\.(?:group|version|kind|name|namespace|fieldPaths?): /,
];
/** Keys deeper than a Secret's, or under these, may be pieces of a value that lost its quotes or its `|`. */
const OPEN_KEY = /^(?:patches\w*\.patch\.|replacements\.(?:targets\.)?)?(?!value\.)[^.]+(?:\.(?!literals\.)[^.]+)?$/;
const CREDENTIAL =
  'pass(?:w(?:or)?d|phrase)?|pwd|token|credentials?|authorization|secret|(?:api|access|private|secret)[_-]?key';
const CREDENTIAL_KEY = new RegExp(`(?:${CREDENTIAL}|^values)$`, 'i');
const CREDENTIAL_NAME = new RegExp(`${CREDENTIAL}|_key`, 'i');
const CREDENTIAL_FLAG = new RegExp(`^["']?--[\\w-]{0,40}(?:${CREDENTIAL})["']?$`, 'i');
const GIT_PARAMETER = '(?:ref|version|timeout|submodules)';
/** Where a secret may start within a value. */
const BEFORE_SECRET = new RegExp(
  [
    String.raw`(?:${CREDENTIAL}|\bvalue)["']?[:, ]\s*(?=\S)`,
    // An alias may put an anchored value into a Secret.
    String.raw`^&\S+ (?=\S)`,
    String.raw`(?<=\w)[?&](?=\w)(?!${GIT_PARAMETER}=)(?:\w{1,40}=)?`,
    // KEY=value, but not ?ref=v3 or a field path's [name=web].
    String.raw`=(?<![?&]${GIT_PARAMETER}=|\.\[[\w./-]{1,253}=)`,
  ].join('|'),
  'i',
);
/** A block's indicator, or brackets with nothing in them. */
const PUNCTUATION = /^(?:[|>][-+]?|[[\]{}, ]*)$/;
const OPEN_ENDED = /^(?:[|>]|"(?!.*",?$)|'(?!.*'$))/;
const FILE_WITH_KEY = /^[\w.-]+=[\w./-]+\.[a-z]{1,5}$/;

/** The text of the lines from `from` to before `to`, with a mask on whatever may be secret. */
export function maskLines(lines: readonly Line[], isPrivate: ReadonlySet<Line>, from: number, to: number): string[] {
  let afterLongValue = false;
  return lines.slice(0, to).flatMap((line, index) => {
    const hidesKeys = afterLongValue;
    afterLongValue = isPrivate.has(line) && (hidesKeys || runsOn(line));
    if (index < from) return [];
    const { lead, head, value, path } = line;
    if (!isPrivate.has(line)) return lead + head + (holdsCredential(lines, index) ? masked(value) : maskedWithin(line));
    const dotted = path.map((key) => key.replaceAll('.', '_')).join('.');
    if (OPEN_IN_PRIVATE.some((open) => open.test(`${dotted}: ${value}`))) return lead + head + maskedWithin(line);
    return lead + (head && !hidesKeys && OPEN_KEY.test(dotted) ? head + masked(value) : masked(head + value));
  });
}

/** Whether the lines after this one may go on with its value, so that what looks like a key is none. */
function runsOn({ lead, key, value }: Line): boolean {
  if (key) return key !== 'patch' && OPEN_ENDED.test(value);
  return /\w/.test(value) && (!lead.includes('-') || OPEN_ENDED.test(value));
}

function masked(text: string): string {
  return PUNCTUATION.test(text) ? text : MASK;
}

/** By its key, by the name of the variable that it is the value of, or by the flag before it. */
function holdsCredential(lines: readonly Line[], index: number): boolean {
  const { path } = lines[index] as Line;
  if (path.some((key) => CREDENTIAL_KEY.test(key)) || CREDENTIAL_FLAG.test(lines[index - 1]?.value ?? '')) return true;
  if (!path.includes('value')) return false;
  const start = lines.findLastIndex(({ key }, at) => at <= index && key === 'value');
  const neighbours = [lines[start - 1], lines[start + 1]];
  return neighbours.some((line) => /^(?:name|path)$/.test(line?.key ?? '') && CREDENTIAL_NAME.test(line?.value ?? ''));
}

function maskedWithin({ value, path }: Line): string {
  const field = path.at(-1) ?? '';
  if (field.endsWith('Selector') || (field === 'files' && FILE_WITH_KEY.test(value))) return value;
  const text = withoutLogin(value);
  const found = BEFORE_SECRET.exec(text);
  return found ? text.slice(0, found.index + found[0].length) + MASK : text;
}

/** A broken URL holds its password all the same, so this takes all before an `@`, and all after a colon with no port. */
function withoutLogin(value: string): string {
  const start = /^["']?(?:git::)?[a-z]+:\/\//.exec(value)?.[0] ?? '';
  const at = value.replaceAll('@sha256:', ' sha256:').lastIndexOf('@');
  const hasLogin = at > 0 && !/^["']?(?:ssh:\/\/)?git$/.test(value.slice(0, at));
  const text = hasLogin ? start + MASK + value.slice(at) : value;
  return text.replace(/(\/\/[^/:]{0,253}:)(?!\d{1,5}(?:[/"']|$)).*/s, `$1${MASK}`);
}
