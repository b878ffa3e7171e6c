/** What the keys on the way to a field say about it, by the conventions that Kubernetes' kinds and custom ones share. */
import { type Node, nodeAt, textOf } from '../yaml/tree.js';
import type { NodePath } from '../yaml/walk.js';

const IDENTITY_KEY = /^(labels|\w+Labels|matchExpressions|selector|(label|node|pod|namespace|object)Selector)$/;
/** A selector that names an object, as a PushSecret's `selector.secret.name` does, holds no label. */
const SELECTS_OBJECT = /^selector\.(?!\w*(label|selector))\w+\.name$/i;
const FREE_FORM = /^(data|stringData|binaryData|annotations)$/;
const MAP_OF_TEXTS = /^(labels|\w+Labels|annotations|\w+Annotations|selector|nodeSelector)$/;
/** What stands for a name, after a word for the kind: `secretName`, or `secretKeyRef.name`. */
const NAMES_A_KIND =
  /(?:^|\.)(secret|configMap|service|serviceAccount|claim|storageClass|priorityClass|ingressClass)(?:Name|(?:Key)?Ref\.name)$/;

/** An object's own name and namespace, labels and selectors keep a plain name. */
export function isIdentityField(path: NodePath): boolean {
  const parts = path.map(String);
  if (parts[0] === 'metadata' && ['name', 'namespace', 'generateName'].includes(parts[1] ?? '')) return true;
  const tail = SELECTS_OBJECT.test(parts.slice(-3).join('.')) ? -3 : undefined;
  return IDENTITY_KEY.test(parts.slice(0, tail).find((part) => IDENTITY_KEY.test(part) || FREE_FORM.test(part)) ?? '');
}

/** Whether a field takes text in whatever kind it stands, as a label, an argument or a variable's value does. */
export function takesTextAnywhere(path: NodePath): boolean {
  const [key = '', parent = '', list = ''] = path.slice(-3).reverse();
  if (typeof key === 'number') return parent === 'args' || parent === 'command';
  if (key === 'value' && typeof parent === 'number') return list === 'env' || list === 'parameters';
  return /^(name|namespace|image)$/.test(key) || MAP_OF_TEXTS.test(String(parent));
}

/** Whether a field of that name takes nothing but a string in Kubernetes' own kinds. */
export function looksLikeTextField(path: NodePath): boolean {
  return takesTextAnywhere(path) || FREE_FORM.test(String(path.at(-2)));
}

/** The kind that a field of the map `holder` names, if its keys or the `kind` beside it tell. */
export function kindNamedBy(path: NodePath, holder: Node | undefined): string | undefined {
  if (FREE_FORM.test(String(path.at(-2)))) return undefined;
  const kind = textOf(nodeAt(holder, 'kind'));
  if (path.at(-1) === 'name' && /^[A-Z]/.test(kind)) return kind.replace(/(?<=^(ConfigMap|Secret))(s|(Key)?Ref)$/i, '');
  if (path.at(-1) === 'namespace') return 'Namespace';
  const word = NAMES_A_KIND.exec(path.slice(-2).join('.'))?.[1];
  return word === 'claim' ? 'PersistentVolumeClaim' : word?.replace(/^./, (first) => first.toUpperCase());
}
