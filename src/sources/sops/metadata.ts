/** What sops writes beside the values of a file: above all, the keys that can open it. */
import { KustardError } from '../../diagnostics/error.js';
import type { EncryptedText } from '../../engine/interfaces/host.js';
import { DOTENV_METADATA, INI_METADATA } from '../../engine/sops/encrypted.js';
import { fromValue, toValue, writeJson } from '../../yaml/json.js';
import { readDocuments } from '../../yaml/read.js';
import { type MapNode, mapNode } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';

export type Metadata = Readonly<Record<string, unknown>>;

/** A file, cut into its metadata and all the rest. */
export interface Parts {
  readonly metadata: Metadata;
  /** The file's text with other metadata. The MAC covers only the values, so it still holds. */
  withMetadata(metadata: Metadata): string;
}

const YAML_METADATA = /sops:[ \t]*\n(?:(?:[ \t].*)?\n)*(?:[ \t].*$)?/y;
/** sops's YAML reader ends a line at these too, and could then find metadata where kustard's finds none. */
const RARE_LINE_END = /[\r\u0085\u2028\u2029]/;
/** A value of several lines is an armored key. It has no underscore, so none of its lines can pass for metadata. */
const INI_PAIR = /^(\w+)[ \t]*=[ \t]*("""[^"_]*"""|.*)/gm;
const DEEPEST = 8;

export function cutMetadata(file: EncryptedText): Parts {
  const { format, text } = file;
  if (format === 'dotenv') {
    const pairs = Array.from(text.matchAll(/^sops_([^=\n]*)=(.*)/gm), asPair);
    const values = text.replace(DOTENV_METADATA, '').replace(/[^\n]$/, '$&\n');
    return { metadata: nested(pairs), withMetadata: (metadata) => values + flatLines(metadata, 'sops_') };
  }
  if (format !== 'ini') return cutDocuments(file);
  const start = text.search(INI_METADATA);
  const pairs = Array.from(text.slice(start).matchAll(INI_PAIR), asPair);
  return {
    metadata: nested(pairs),
    withMetadata: (metadata) => `${text.slice(0, start)}[sops]\n${flatLines(metadata, '')}`,
  };
}

function cutDocuments({ name, format, text }: EncryptedText): Parts {
  const [first, ...others] = readDocuments({ name, text, secret: true }) as MapNode[];
  if (first?.keys.filter((key) => /^sops$/iu.test(key)).length !== 1) {
    throw new KustardError(`${name} must have one top-level key named sops`);
  }
  const withMetadata = (metadata: Metadata): string => {
    const replaced = first.set('sops', fromValue(metadata));
    if (format !== 'yaml') return writeJson(replaced);
    // The rest stays to the letter where it can: its comments are a part of the clear text, and so of a hash.
    const start = first.placeOf('sops').offset;
    YAML_METADATA.lastIndex = start;
    const isPlain = (start === 0 || text[start - 1] === '\n') && !first.inBrackets && !RARE_LINE_END.test(text);
    if (!isPlain || !YAML_METADATA.test(text)) return writeDocuments([replaced, ...others]);
    const written = writeDocuments([mapNode([['sops', fromValue(metadata)]])]);
    return text.slice(0, start) + written + text.slice(YAML_METADATA.lastIndex);
  };
  return { metadata: toValue(first.get('sops') ?? mapNode()) as Metadata, withMetadata };
}

type Pair = readonly [string, string];

function asPair([, key = '', value = '']: RegExpMatchArray): Pair {
  return [key, value];
}

/** Env and INI files spell a path as `age__list_0__map_enc`. */
function nested(pairs: readonly Pair[]): Metadata {
  const root = Object.create(null);
  for (const [path, value] of pairs) {
    const steps = path.split(/__map_|(?=__list_)/, DEEPEST);
    const last = steps.pop() as string;
    let parent = root;
    for (const step of steps) {
      if (typeof parent[step] !== 'object') parent[step] = Object.create(null);
      parent = parent[step];
    }
    parent[last] = value;
  }
  return withLists(root) as Metadata;
}

function withLists(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, withLists(inner)] as const);
  return entries[0]?.[0].startsWith('__list_') ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

function flatLines(metadata: Metadata, prefix: string): string {
  const lines = (path: string, value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap((item, index) => lines(`${path}__list_${index}`, item));
    if (typeof value !== 'object' || value === null) return [`${path}=${value}\n`];
    return Object.entries(value).flatMap(([key, inner]) => lines(`${path}__map_${key}`, inner));
  };
  return Object.entries(metadata)
    .flatMap(([key, value]) => lines(prefix + key, value))
    .join('');
}
