import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { datesAsText, throughJson } from '../../quirks/retype.js';
import { metadataText } from '../../resource/metadata.js';
import { isNull, type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';

/** The objects in a file's documents: lists unpacked, empty documents left out, and each with a kind and a name. */
export function objectsIn(documents: readonly Node[], compat: boolean): MapNode[] {
  const objects: MapNode[] = [];
  const queue = documents.map((document) => (compat || !mayHoldDates(document) ? document : datesAsText(document)));
  // As in kustomize, a list's items come after the other documents of its file.
  for (const [index, node] of queue.entries()) {
    if (isNull(node) || (node.kind === 'map' ? node.keys : node.kind === 'list' ? node.items : [node]).length === 0)
      continue;
    const object = checkObject(node);
    const kind = textOf(object.get('kind'));
    const items = listedIn(object);
    if (!items) objects.push(object);
    else if (items.kind === 'list') {
      const isWrapper = index === 0 && wrapsFile(documents);
      for (const item of items.items) queue.push(isWrapper ? item : throughJson(item, { compat, quoteAll: true }));
    } else if (!isNull(items)) throw new KustardError(`the items of a ${kind} must be a list`, items);
  }
  return objects;
}

/** The `items` of a document that is a list of objects. */
export function listedIn(document: Node): Node | undefined {
  return textOf(nodeAt(document, 'kind')).endsWith('List') ? nodeAt(document, 'items') : undefined;
}

/** Whether a file is one plain List, whose items kustomize takes as if they were the documents. */
export function wrapsFile(documents: readonly Node[]): boolean {
  return documents.length === 1 && ['List', 'ResourceList'].includes(textOf(nodeAt(documents[0], 'kind')));
}

const hasDates = new WeakMap<object, boolean>();

function mayHoldDates({ source }: Node): boolean {
  if (!source) return true;
  if (!hasDates.has(source)) hasDates.set(source, /\d{4}-\d\d?-\d/.test(source.text));
  return hasDates.get(source) as boolean;
}

export function checkObject(node: Node): MapNode {
  if (node.kind !== 'map') {
    throw new KustardError(
      `a Kubernetes object is expected here, not ${node.kind === 'list' ? 'a list' : 'text'}`,
      node,
    );
  }
  const kind = textOf(node.get('kind'));
  if (!kind) throw lacks('the object has no kind', 'kind', node, node);
  if (kind.endsWith('List') || metadataText(node, 'name') || metadataText(node, 'generateName')) return node;
  const metadata = nodeAt(node, 'metadata');
  const reason = `the ${kind} has no metadata.name`;
  if (kind === 'Kustomization' || kind === 'Component') {
    throw new KustardError(reason, node, 'To include a kustomization, name its folder, not its file.');
  }
  throw lacks(reason, metadata ? 'name' : 'metadata', metadata ?? node, node);
}

function lacks(reason: string, key: string, parent: Node, object: MapNode): KustardError {
  const misspelt = parent.kind === 'map' ? parent.keys.find((other) => didYouMean(other, [key])) : undefined;
  return new KustardError(reason, object, misspelt && `Did you mean ${key} in place of ${misspelt}?`);
}
