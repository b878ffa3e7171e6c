/**
 * kustomize prints an object and reads it again, which changes a few values, and the reader does the same. Two parts
 * escape that: an object's own annotations, and a list that is not the wrapper of its file.
 */
import { itemsOf, type MapNode, type Node, nodeAt } from '../../yaml/tree.js';
import { listedIn, wrapsFile } from './objects.js';

/** Of the changed values, only such a block matters in an annotation. */
function isFoldedLines(node: Node): boolean {
  return node.kind === 'scalar' && node.style === 'folded' && node.text.slice(0, -1).includes('\n');
}

function withWrittenAnnotations(object: Node, written: () => Node | undefined): Node {
  const metadata = nodeAt(object, 'metadata');
  const annotations = nodeAt(metadata, 'annotations');
  if (annotations?.kind !== 'map') return object;
  const restored = annotations.map(
    (value, key) => (isFoldedLines(value) && nodeAt(written(), 'metadata', 'annotations', key)) || value,
  );
  return (object as MapNode).set('metadata', (metadata as MapNode).set('annotations', restored));
}

/** A file's documents with those parts as they were written. It is read again only if it has such a part. */
export function withUnprintedParts(documents: readonly Node[], readAsWritten: () => readonly Node[]): Node[] {
  let written: readonly Node[] | undefined;
  return documents.map((document, index) => {
    const asWritten = (): Node => {
      written ??= readAsWritten();
      return written[index] as Node;
    };
    const items = listedIn(document);
    if (items?.kind !== 'list') return withWrittenAnnotations(document, asWritten);
    if (!wrapsFile(documents)) return asWritten();
    const restored = items.map((item, at) => withWrittenAnnotations(item, () => itemsOf(listedIn(asWritten()))[at]));
    return (document as MapNode).set('items', restored);
  });
}
