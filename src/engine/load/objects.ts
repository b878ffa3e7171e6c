import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { reprintObject } from '../../quirks/reprint.js';
import { datesAsText, throughJson } from '../../quirks/retype.js';
import { metadataText } from '../../resource/metadata.js';
import { withSecretsAndAliasesMarked } from '../../resource/secrecy.js';
import { isRepaired } from '../../settings/repairs.js';
import type { AppSettings } from '../../settings/table.js';
import { isNull, type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';

type Reading = Pick<AppSettings, 'compat' | 'repair'>;

/** A parsed file serves many overlays and many builds. */
const known = new WeakMap<readonly Node[], Map<string, readonly MapNode[]>>();

/** The objects in a file's documents: lists unpacked, empty documents left out, and each with a kind and a name. */
export function objectsIn(documents: readonly Node[], settings: Reading): readonly MapNode[] {
  const keepsFolded = isRepaired(settings, 'folded-text');
  const readings = remembered(known, documents, () => new Map<string, readonly MapNode[]>());
  return remembered(readings, `${settings.compat} ${keepsFolded}`, () =>
    unpack(documents, settings.compat, keepsFolded),
  );
}

function unpack(documents: readonly Node[], compat: boolean, keepsFolded: boolean): MapNode[] {
  // kustomize takes the items of a file's one plain List as if they were the documents.
  const wrapsFile = documents.length === 1 && ['List', 'ResourceList'].includes(textOf(nodeAt(documents[0], 'kind')));
  const queue = documents.map((document) => {
    const loaded = reprinted(document, wrapsFile, keepsFolded);
    const marked = loaded.kind === 'map' ? withSecretsAndAliasesMarked(loaded) : loaded;
    return compat || !mayHoldDates(marked) ? marked : datesAsText(marked);
  });
  const objects: MapNode[] = [];
  // As in kustomize, a list's items come after the other documents of its file.
  for (const [index, node] of queue.entries()) {
    if (isNull(node) || (node.kind === 'map' ? node.keys : node.kind === 'list' ? node.items : [node]).length === 0)
      continue;
    const object = checkObject(node);
    const items = listedIn(object);
    if (!items) objects.push(object);
    else if (items.kind === 'list') {
      const isWrapper = index === 0 && wrapsFile;
      for (const item of items.items) queue.push(isWrapper ? item : throughJson(item, { compat, readAsYaml: true }));
    } else if (!isNull(items))
      throw new KustardError(`the items of a ${textOf(object.get('kind'))} must be a list`, items);
  }
  return objects;
}

function reprinted(document: Node, wrapsFile: boolean, keepsFolded: boolean): Node {
  const items = listedIn(document);
  if (items?.kind !== 'list') return reprintObject(document, keepsFolded);
  if (!wrapsFile) return document;
  const list = document as MapNode;
  return list.set(
    'items',
    items.map((item) => reprintObject(item, keepsFolded, list.inBrackets || items.inBrackets)),
  );
}

/** The `items` of a document that is a list of objects. */
export function listedIn(document: Node): Node | undefined {
  return textOf(nodeAt(document, 'kind')).endsWith('List') ? nodeAt(document, 'items') : undefined;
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
