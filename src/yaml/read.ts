import type { Source } from '../diagnostics/place.js';
import { readOrdinary } from './read/block.js';
import { type KeyPath, type ReadOptions, type Tally, TreeBuilder } from './read/builder.js';
import { readWithLibrary } from './read/library.js';
import { type DocumentText, splitDocuments } from './read/stream.js';
import type { Node } from './tree.js';

export type { KeyPath, ReadOptions, Tally };

/** The documents of a YAML or JSON text, as they are written, without the empty ones. */
export function readDocuments(source: Source, options: ReadOptions = {}): Node[] {
  return readStream(new TreeBuilder(source, options));
}

export function readStream(builder: TreeBuilder): Node[] {
  const documents: Node[] = [];
  for (const document of splitDocuments(builder)) {
    const node = readDocument(document, builder);
    builder.endDocument();
    if (node.kind !== 'scalar' || node.type !== 'null') documents.push(node);
  }
  return documents;
}

/** A small, fast reader takes the syntax that people write. It leaves a document with rarer syntax to `yaml`. */
export function readDocument(document: DocumentText, builder: TreeBuilder): Node {
  return readOrdinary(document, builder) ?? readWithLibrary(document, builder);
}
