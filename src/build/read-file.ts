import { decodeText } from '../yaml/decode.js';
import { KustardError } from '../yaml/error.js';
import { type ReadOptions, readDocuments } from '../yaml/read.js';
import type { Place, Source } from '../yaml/source.js';
import type { Node, Scalar } from '../yaml/tree.js';
import type { BuildContext } from './context.js';
import { type Folder, showEntry } from './folder.js';
import { type Remotes, showUrl } from './host.js';
import type { ParsedFile } from './request.js';

/** A file that an entry named. Within a build, one file is always the same object, and is read and parsed once. */
export class OpenFile {
  #parsed: ParsedFile | undefined;

  constructor(
    private readonly build: BuildContext,
    /** As messages show it. */
    readonly name: string,
    readonly bytes: () => Uint8Array,
  ) {}

  documents(): readonly Node[] {
    return this.parsed().documents;
  }

  parsed(): ParsedFile {
    if (this.#parsed) return this.#parsed;
    const bytes = this.bytes();
    const parse = (): ParsedFile => {
      const source = { name: this.name, text: decodeText(bytes, this.name) };
      return { source, documents: readDocuments(source, readOptions(this.build)) };
    };
    this.#parsed = this.build.request.cache?.documents(this.name, bytes, parse) ?? parse();
    return this.#parsed;
  }
}

export function readOptions(build: BuildContext): ReadOptions {
  return {
    maxNesting: build.operator['max-nesting'],
    maxAliasNodes: build.operator['max-alias-nodes'],
    onLimit: (limit, place) =>
      build.refuse(limit === 'max-nesting' ? 'a value is nested too deeply' : 'aliases add too much', limit, place),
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
export function readInline(build: BuildContext, scalar: Scalar): readonly Node[] {
  return build.once(readInline, scalar, () => readDocuments(inlineSource(scalar), readOptions(build)));
}

function inlineSource({ text, style, source, offset }: Scalar): Source {
  // A block's text begins on the line after its indicator.
  const isBlock = style === 'literal' || style === 'folded';
  const start = isBlock && source ? source.text.indexOf('\n', offset) + 1 : offset;
  return { name: source?.name ?? 'inline YAML', text, within: source && { source, offset: start } };
}
