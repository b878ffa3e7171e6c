import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import type { Place, Source } from '../../diagnostics/place.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { Warning } from '../../diagnostics/warning.js';
import { type Purpose, repeatRule } from '../../quirks/repeated-keys.js';
import { decodeText } from '../../yaml/decode.js';
import { type ReadOptions, readDocuments, type Tally } from '../../yaml/read.js';
import type { Node, Scalar } from '../../yaml/tree.js';
import type { Remotes } from '../interfaces/host.js';
import type { ParsedFile } from '../interfaces/request.js';
import type { BuildContext } from './context.js';
import { type Folder, showEntry } from './folder.js';

/** A file that an entry named. Within a build, one file is always the same object, and is read and parsed once. */
export class OpenFile {
  readonly #parsed = new Map<Purpose, ParsedFile>();

  constructor(
    private readonly build: BuildContext,
    /** As messages show it. */
    readonly name: string,
    readonly bytes: () => Uint8Array,
    /** It stands for an encrypted file: its values are secret, and no cache or code frame gets its text. */
    readonly secret = false,
  ) {}

  /** The file as it is written. What it is for decides what a repeated key means. */
  documents(purpose: Purpose): readonly Node[] {
    return remembered(this.#parsed, purpose, () => this.#parse(purpose)).documents;
  }

  /** The file as text, for a reader with needs of its own. */
  source(): Source {
    return { name: this.name, text: decodeText(this.bytes(), this.name), secret: this.secret };
  }

  #parse(purpose: Purpose): ParsedFile {
    const { build, name, secret } = this;
    const { operator } = build;
    const bytes = this.bytes();
    const parse = (): ParsedFile => parseFor(build, purpose, { name, text: decodeText(bytes, name), secret });
    const key = `${purpose} ${operator['max-nesting']} ${operator['max-alias-nodes']} ${name}`;
    const cache = secret ? undefined : build.request.cache;
    const parsed = cache?.documents(key, bytes, parse) ?? parse();
    build.countValues(parsed.values, { source: parsed.source, offset: 0 });
    return warnOfRepeats(build, parsed);
  }
}

function parseFor(build: BuildContext, purpose: Purpose, source: Source): ParsedFile {
  const options = readOptions(build);
  const repeats: Warning[] = [];
  const documents = readDocuments(source, { ...options, onRepeat: repeatRule(purpose, repeats) });
  return { source, documents, values: options.tally.values, repeats };
}

function warnOfRepeats(build: BuildContext, parsed: ParsedFile): ParsedFile {
  for (const repeat of parsed.repeats ?? []) build.warn(repeat);
  return parsed;
}

const TOO_MUCH = {
  'max-nesting': 'a value is nested too deeply',
  'max-alias-nodes': 'aliases add too much',
  'max-values': 'the build reads too many values',
};

export function readOptions(build: BuildContext): ReadOptions & { readonly tally: Tally } {
  return {
    maxNesting: build.operator['max-nesting'],
    maxAliasNodes: build.operator['max-alias-nodes'],
    tally: { values: 0, most: build.operator['max-values'] - build.valuesRead },
    onLimit: (limit, place) => build.refuse(TOO_MUCH[limit], limit, place),
  };
}

export function openFound(
  build: BuildContext,
  { files }: Folder,
  { path, size }: { readonly path: string; readonly size: number },
  place: Place,
): OpenFile {
  return build.once(files, path, () => {
    const name = files.show(path);
    if (size > build.operator['max-file-size']) build.refuse(`${name} is too large`, 'max-file-size', place);
    return new OpenFile(build, name, () => files.read(path));
  });
}

export function openDownload(build: BuildContext, url: string, bytes: Uint8Array): OpenFile {
  return build.once(openDownload, url, () => new OpenFile(build, showUrl(url), () => bytes));
}

export function remotesOf(build: BuildContext, url: string, place: Place): Remotes {
  const remotes = build.request.host?.remotes;
  if (!remotes) throw new KustardError(`${showUrl(url)} is remote, and this build cannot fetch`, place);
  return remotes;
}

/** The file that an entry names, on disk or on the web. */
export async function openFile(build: BuildContext, folder: Folder, entry: string, place: Place): Promise<OpenFile> {
  if (/^https?:\/\//i.test(entry))
    return openDownload(build, entry, await remotesOf(build, entry, place).download(entry, place));
  const found = folder.resolve(entry, place);
  if (found.kind === 'folder') throw new KustardError(`${showEntry(entry)} is a folder, but a file is needed`, place);
  return openFound(build, folder, found, place);
}

/** The documents of YAML that is written as a value, such as an inline patch. */
export function readInline(build: BuildContext, scalar: Scalar, purpose: Purpose): readonly Node[] {
  return build.once(
    scalar,
    purpose,
    () => warnOfRepeats(build, parseFor(build, purpose, inlineSource(scalar))).documents,
  );
}

function inlineSource({ text, style, source, offset, secret }: Scalar): Source {
  // A block's text begins on the line after its indicator.
  const isBlock = style === 'literal' || style === 'folded';
  const start = isBlock && source ? source.text.indexOf('\n', offset) + 1 : offset;
  const within = source && { source, offset: start };
  return {
    name: source?.name ?? 'inline YAML',
    text,
    within,
    keepsLines: style === 'literal',
    secret: Boolean(secret),
  };
}
