/** Secrets that carry no mark, because no copy can be followed through an Application's spec or through helm. */
import { isSecretKind, secretValues } from '../resource/secrecy.js';
import { isDistinctive } from '../secrets/distinctive.js';
import { type MapNode, type Node, nodeAt, textOf } from '../yaml/tree.js';
import { argoKind } from './application.js';

const NAMES_SECRET = /\bkind["']?\s*:\s*["']?Secret\b/;
const HAS_PASSWORD = /^https?:\/\/[^/]*@/i;

/** The values of the Secrets among some objects, without those that other text may hold by chance. */
export function telltaleSecrets(docs: readonly MapNode[]): string[] {
  return secretValues(docs.filter(isSecretKind)).filter(isDistinctive);
}

/** An Application's or a set's patches for Secrets, and its URLs with credentials. Other objects have none. */
export function secretsInSpec(doc: MapNode | undefined): string[] {
  return doc && argoKind(doc) ? secretsBelow(doc).filter(Boolean) : [];
}

function secretsBelow(node: Node): string[] {
  if (node.kind === 'scalar') return HAS_PASSWORD.test(node.text) ? [node.text] : [];
  if (node.kind === 'list') return node.items.flatMap(secretsBelow);
  const patches = [node.get('patch'), node.get('templatePatch')].map(textOf);
  const isForSecret = textOf(nodeAt(node, 'target', 'kind')) === 'Secret';
  return [...patches.filter((text) => isForSecret || NAMES_SECRET.test(text)), ...node.values.flatMap(secretsBelow)];
}
