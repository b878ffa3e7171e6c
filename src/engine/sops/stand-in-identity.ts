import { posix } from 'node:path';
import { setAt } from '../../resource/metadata.js';
import { type Node, nodeAt, stringNode, textOf } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { isEncrypted, truthBehind } from './encrypted.js';

const NEEDS_HASH = ['metadata', 'annotations', 'kustomize.config.k8s.io/needs-hash'];

/** Without `encrypted_regex`, sops encrypts the kind and the name too. Such an object is named after its file. */
export function withIdentity(build: BuildContext, document: Node, fileName: string): Node {
  if (document.kind !== 'map') return document;
  let doc = document;
  const replace = (path: string[], text: string | undefined): void => {
    doc = setAt(doc, path, text === undefined ? undefined : stringNode(text, nodeAt(doc, ...path) ?? doc));
  };
  const hidesKind = isEncrypted(doc.get('kind'));
  if (hidesKind) replace(['kind'], doc.get('data') || doc.get('stringData') ? 'Secret' : 'Encrypted');
  if (hidesKind || isEncrypted(doc.get('apiVersion'))) replace(['apiVersion'], 'v1');
  const name = nodeAt(doc, 'metadata', 'name');
  if (isEncrypted(name) || (hidesKind && !name)) replace(['metadata', 'name'], standInName(build, fileName));
  if (isEncrypted(nodeAt(doc, 'metadata', 'namespace'))) replace(['metadata', 'namespace'], undefined);
  if (isEncrypted(nodeAt(doc, ...NEEDS_HASH))) replace(NEEDS_HASH, truthBehind(textOf(nodeAt(doc, ...NEEDS_HASH))));
  return doc;
}

function standInName(build: BuildContext, fileName: string): string {
  const stem = /[a-z\d]+(?:-[a-z\d]+)*/.exec(posix.basename(fileName).toLowerCase())?.[0] ?? 'file';
  const uses = build.once(standInName, stem, () => ({ count: 0 }));
  return `encrypted-${stem}${++uses.count > 1 ? `-${uses.count}` : ''}`;
}
