import { metadataText } from '../resource/metadata.js';
import { KustardError } from '../yaml/error.js';
import { didYouMean } from '../yaml/suggest.js';
import { isNull, type MapNode, type Node, nodeAt, textOf } from '../yaml/tree.js';
import { datesAsText, throughJson } from './retype.js';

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
    const items = kind.endsWith('List') ? object.get('items') : undefined;
    if (!items) objects.push(object);
    else if (items.kind === 'list') {
      const wrapsFile = index === 0 && documents.length === 1 && (kind === 'List' || kind === 'ResourceList');
      for (const item of items.items) queue.push(wrapsFile ? item : throughJson(item, { compat, quoteAll: true }));
    } else if (!isNull(items)) throw new KustardError(`the items of a ${kind} must be a list`, items);
  }
  return objects;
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
