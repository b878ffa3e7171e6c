import { resolvePlain } from '../yaml/scalars.js';
import { mapScalars, type Node, Scalar, stringNode, type Typing } from '../yaml/tree.js';

/** The truth value of a word under YAML 1.1, if it has one. */
export function truthOf(text: string): boolean | undefined {
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  return /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text) ? false : undefined;
}

const LOOKS_NESTED = /^(\{.*\}|\[.*\]|#.*|-( .*)?|[\w./-]+:( .*)?)$/;

/** When kustomize sets a string, it adds quotes if YAML 1.1 would read the text as something else than text or a date. */
export function typingOfText(text: string): Typing {
  const type = resolvePlain(text);
  const isText = type === 'timestamp' || (type === 'string' && truthOf(text) === undefined && !LOOKS_NESTED.test(text));
  return isText || text === '' ? 'typed' : 'quoted';
}

/** A null that was written as one. A replacement's `~` only becomes one when it is printed. */
export function isWrittenNull(node: Node | undefined): boolean {
  return node?.kind === 'scalar' && node.type === 'null' && node.typing !== 'loose';
}

/** A value after kustomize has read it as text, and set it anew. */
export function rewrittenAsText(node: Node): Scalar {
  const { text, style, source, offset, links } = node.kind === 'scalar' ? node : stringNode('', node);
  return new Scalar(text, 'string', style, source, offset, typingOfText(text), links);
}

export function withTyping({ text, type, style, source, offset, links }: Scalar, typing: Typing): Scalar {
  return new Scalar(text, type, style, source, offset, typing, links);
}

/** Whether a map or a list was written in brackets, as all of JSON is. kustomize prints what lies in it that way too. */
export function wasInBrackets({ kind, source, offset }: Node): boolean {
  const first = source?.text[offset];
  return kind !== 'scalar' && (first === '{' || first === '[');
}

/** The tree with an empty string for each null that has no spelling. */
export function withEmptyNullsQuoted(node: Node): Node {
  return mapScalars(node, (scalar) => (scalar.type === 'null' && !scalar.text ? stringNode('', scalar) : scalar));
}
