/** What the path of a replacement's target says about the field. */
const HOLDS_LABELS = /^(labels|\w+Labels|selector|(label|node|pod|namespace|object)Selector)$/;
const FREE_FORM = /^(data|stringData|binaryData|annotations)$/;
const HOLDS_TEXTS = /^(labels|\w+Labels|selector|nodeSelector|args|command)$/;

/** An object's own name and namespace, labels and selectors keep a plain name. */
export function isIdentityField(parts: readonly string[]): boolean {
  if (parts[0] === 'metadata' && ['name', 'namespace', 'generateName'].includes(parts[1] ?? '')) return true;
  const freeForm = parts.findIndex((part) => FREE_FORM.test(part));
  // What lies deeper in a `selector` is no label, as a PushSecret's `selector.secret.name` shows.
  return parts
    .slice(0, freeForm < 0 ? undefined : freeForm)
    .some((part, index) => part === 'matchExpressions' || (HOLDS_LABELS.test(part) && index >= parts.length - 2));
}

/** Whether Kubernetes takes nothing but a string there. */
export function isTextField(parts: readonly string[]): boolean {
  const [key = '', parent = '', list = ''] = parts.toReversed();
  if (key === 'value') return list === 'env' || list === 'parameters' || FREE_FORM.test(parent);
  return /^(name|namespace|image)$/.test(key) || FREE_FORM.test(parent) || HOLDS_TEXTS.test(parent);
}
