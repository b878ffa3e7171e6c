/** What the keys on the way to a field say about it, by the conventions that Kubernetes' kinds and custom ones share. */
import type { NodePath } from '../yaml/walk.js';

const IDENTITY_KEY = /^(labels|\w+Labels|matchExpressions|selector|(label|node|pod|namespace|object)Selector)$/;
/** A selector that names an object, as a PushSecret's `selector.secret.name` does, holds no label. */
const SELECTS_OBJECT = /^selector\.(?!\w*(label|selector))\w+\.name$/i;
const FREE_FORM = /^(data|stringData|binaryData|annotations)$/;
const HOLDS_TEXTS = /^(labels|\w+Labels|selector|nodeSelector|args|command)$/;

/** An object's own name and namespace, labels and selectors keep a plain name. */
export function isIdentityField(path: NodePath): boolean {
  const parts = path.map(String);
  if (parts[0] === 'metadata' && ['name', 'namespace', 'generateName'].includes(parts[1] ?? '')) return true;
  const tail = SELECTS_OBJECT.test(parts.slice(-3).join('.')) ? -3 : undefined;
  return IDENTITY_KEY.test(parts.slice(0, tail).find((part) => IDENTITY_KEY.test(part) || FREE_FORM.test(part)) ?? '');
}

/** Whether a field of that name takes nothing but a string in Kubernetes' own kinds. */
export function looksLikeTextField(path: NodePath): boolean {
  const [key = '', parent = '', list = ''] = path.slice(-3).map(String).reverse();
  if (key === 'value') return list === 'env' || list === 'parameters' || FREE_FORM.test(parent);
  return /^(name|namespace|image)$/.test(key) || FREE_FORM.test(parent) || HOLDS_TEXTS.test(parent);
}
