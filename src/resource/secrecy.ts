/** Marks values as secret where they enter a build. From there the mark goes with every copy. */

import type { Secrecy } from '../diagnostics/place.js';
import { splitApiVersion } from '../kubernetes/identity.js';
import { isBuiltinGroup } from '../kubernetes/merging/scopes.js';
import { isNull, type MapNode, mapScalars, type Node, type Scalar, scalarsIn, textOf } from '../yaml/tree.js';

/** All else in a Secret is secret: a misspelt field or a key that lost its indent holds a password all the same. */
const OPEN_FIELDS = new Set(['apiVersion', 'kind', 'type', 'immutable']);
const OPEN_METADATA = new Set(['name', 'generateName', 'namespace', 'labels', 'finalizers', 'ownerReferences']);
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Whether Kubernetes takes a key in a ConfigMap or a Secret. */
export function isDataKey(key: string): boolean {
  return /^[\w.-]+$/.test(key);
}

export function isSecret(node: Node | undefined): boolean {
  return node?.kind === 'scalar' && node.secret !== undefined;
}

/** The keys of a map that a message may show. */
export function openKeys({ keys, values }: MapNode): string[] {
  return keys.filter((_, index) => {
    const value = values[index];
    return value?.kind !== 'scalar' || value.secret !== 'entry';
  });
}

function marked(scalar: Scalar, secret: Secrecy = 'value'): Scalar {
  return scalar.secret ? scalar : scalar.with({ secret });
}

/** A tree with every value secret. A key that is no word, or has no value, may be a value that lost its quotes. */
export function allSecret<T extends Node>(node: T, key?: string | number): T {
  if (node.kind !== 'scalar') return node.map(allSecret) as T;
  const isBlank = node.text === '' && node.style === 'plain';
  return marked(node, typeof key === 'string' && (isBlank || !isDataKey(key)) ? 'entry' : 'value') as T;
}

function secretField(value: Node, key: string): Node {
  if (key === 'metadata' && value.kind === 'map') return value.map(secretMetadata);
  if (value.kind !== 'scalar') return allSecret(value);
  return OPEN_FIELDS.has(key) || (isNull(value) && /data$/i.test(key)) ? value : allSecret(value, key);
}

function secretMetadata(value: Node, key: string): Node {
  if (key !== 'annotations' || value.kind !== 'map') {
    return OPEN_METADATA.has(key) || key === 'creationTimestamp' ? value : allSecret(value, key);
  }
  return value.map((text, name) => (name === LAST_APPLIED ? allSecret(text) : text));
}

export function isSecretKind(doc: MapNode): boolean {
  const kind = textOf(doc.get('kind'));
  return kind.length === 6 && kind.toLowerCase() === 'secret';
}

/** An object with its contents marked, if it is a Secret. Argo CD also applies the `items` of any object. */
export function withSecretsMarked(doc: MapNode, asSecret = isSecretKind(doc)): MapNode {
  if (asSecret) return doc.map(secretField);
  const items = doc.get('items');
  if (items?.kind !== 'list') return doc;
  return doc.set(
    'items',
    items.map((item) => (item.kind === 'map' ? withSecretsMarked(item) : item)),
  );
}

/** A value on its way to a path in a Secret. */
export function markedForPath(path: readonly string[], value: Node): Node {
  const [top = ''] = path;
  return top === 'metadata' || OPEN_FIELDS.has(top) ? value : allSecret(value, path.at(-1));
}

/** A custom resource may hold whole Secrets, as OpenShift's Template and Crossplane's Object do. */
function withInnerSecretsMarked(node: Node): Node {
  if (node.kind === 'scalar') return node;
  const isWholeSecret = node.kind === 'map' && isSecretKind(node) && node.keys.some((key) => /data$/i.test(key));
  return isWholeSecret ? node.map(secretField) : node.map(withInnerSecretsMarked);
}

/** A document as it was read, with its Secrets marked, and each alias of their values too. */
export function withSecretsAndAliasesMarked(doc: MapNode): MapNode {
  const { group } = splitApiVersion(textOf(doc.get('apiVersion')));
  const direct = withSecretsMarked(isBuiltinGroup(group) ? doc : (withInnerSecretsMarked(doc) as MapNode));
  if (direct === doc) return doc;
  const offsets = new Set(secretsIn(direct).flatMap(({ source, offset, text }) => (source && text ? offset : [])));
  return mapScalars(direct, (scalar) => (offsets.has(scalar.offset) ? marked(scalar) : scalar));
}

function secretsIn(node: Node): Scalar[] {
  return scalarsIn(node).filter(({ secret }) => secret);
}

/** The secret values in some trees, also as base64 gives them and as they give base64. */
export function secretValues(nodes: readonly Node[]): string[] {
  const texts = nodes.flatMap(secretsIn).flatMap(({ text }) => {
    const decoded = /^[A-Za-z\d+/\s]+={0,2}\s*$/.test(text) ? Buffer.from(text, 'base64').toString() : '';
    return [text, Buffer.from(text).toString('base64'), decoded.includes('\ufffd') ? '' : decoded];
  });
  return [...new Set(texts.map((text) => text.trim()))].filter(Boolean);
}

/** Each line of those values. */
export function secretTexts(nodes: readonly Node[]): string[] {
  const lines = secretValues(nodes).flatMap((text) => text.split('\n').map((line) => line.trim()));
  return [...new Set(lines)].filter(Boolean);
}

/** For what a program printed, where no copy can be followed: a value that holds one of these texts is secret. */
export function markContaining<T extends Node>(node: T, texts: readonly string[]): T {
  if (texts.length === 0) return node;
  return mapScalars(node, (scalar) => (texts.some((text) => scalar.text.includes(text)) ? marked(scalar) : scalar));
}
