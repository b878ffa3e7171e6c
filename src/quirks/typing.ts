/** The type that kustomize gives a value depends on what stood in its place before, and on the step that writes it. */

import { resolvePlain } from '../yaml/scalars.js';
import { mapScalars, type Node, type Scalar, type ScalarType, stringNode, type Typing } from '../yaml/tree.js';

/** The truth value of a word under YAML 1.1, if it has one. */
export function truthOf(text: string): boolean | undefined {
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  return /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text) ? false : undefined;
}

const LOOKS_NESTED = /^(\{.*\}|\[.*\]|#.*|-( .*)?|[\w./-]+:( .*)?)$/;

/** When kustomize sets a string, it adds quotes if YAML 1.1 would read the text as something else than text or a date. */
function typingOfText(text: string): Typing {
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
  const scalar = node.kind === 'scalar' ? node : stringNode('', node);
  const typing = typingOfText(scalar.text);
  return scalar.type === 'string' && scalar.typing === typing ? scalar : scalar.with({ type: 'string', typing });
}

/** A generator's value. Its quotes are for looks alone. */
export function generatedText(value: Scalar): Scalar {
  return value.text.includes('\n') ? value.with({ style: 'literal', typing: 'quoted' }) : rewrittenAsText(value);
}

/** A string that stays one whatever is written over it, as a generator's labels and annotations do. */
export function quotedText(value: Scalar): Scalar {
  return value.with({ type: 'string', typing: 'quoted' });
}

/** A text that has the type of its looks, and takes that of the next one. */
export function looseValue(value: Scalar, keepsDates: boolean): Scalar {
  const type = resolvePlain(value.text);
  return value.with({ type: type === 'timestamp' && !keepsDates ? 'string' : type, typing: 'loose' });
}

/** Whether a step that fills variables takes the value for text. */
export function readsAsText(node: Node): boolean {
  return node.kind === 'scalar' && (node.type === 'string' || node.typing === 'loose');
}

/** A string in place of an old value, whose quotes stay. kustomize's steps for names and images leave it untyped. */
export function textOver(old: Scalar | undefined, value: Scalar, isUntyped: boolean): Scalar {
  const typing = old?.typing === 'quoted' ? 'quoted' : isUntyped ? 'loose' : 'typed';
  const { text, links } = value;
  if (!old) return value.with({ type: 'string', style: 'plain', typing });
  if (old.type !== 'string' || old.text !== text || old.links)
    return old.with({ text, type: 'string', place: value, typing, links });
  return old.typing === typing ? old : old.with({ typing });
}

/** A value with a type of its own in place of an old one. Quotes make a string of whatever is written over them. */
export function valueOver(old: Scalar | undefined, value: Scalar): Scalar {
  return old?.typing === 'quoted' ? value.with({ type: 'string', style: old.style, typing: 'quoted' }) : value;
}

/** The same for a merge patch's value, which keeps its own looks. */
export function patchedOver(old: Scalar, value: Scalar): Scalar {
  const typing = old.typing === 'quoted' ? 'quoted' : 'typed';
  const type = typing === 'quoted' ? 'string' : value.type;
  return typing === value.typing && type === value.type ? value : value.with({ type, typing });
}

/** A merge patch puts quotes around each text in the object that looks like something else. */
export function passedByPatch(value: Scalar): Scalar {
  const isBareText = value.typing === 'loose' || (value.typing === 'typed' && value.type === 'string');
  return isBareText && typingOfText(value.text) === 'quoted' ? quotedText(value) : value;
}

/** The type that a text gets in a field, or nothing if the field's type cannot hold it. */
function typeIn(old: Scalar | undefined, text: string): ScalarType | undefined {
  const own = resolvePlain(text);
  if (!old || old.typing === 'loose') return own;
  if (old.type === 'string') return 'string';
  return own === old.type || (own === 'int' && old.type === 'float') ? own : undefined;
}

/**
 * A replacement's text in place of an old value. The field keeps its type, and a new field takes the type that the
 * text looks like. The old value's quotes stay, or else the source's come along.
 */
export function copiedOver(
  old: Scalar | undefined,
  value: Scalar,
  keepsDates: boolean,
): { copy: Scalar; fits: boolean } {
  const found = typeIn(old, value.text);
  const type = !found || value.links || (found === 'timestamp' && !keepsDates) ? 'string' : found;
  const style = old && old.style !== 'plain' ? old.style : value.style;
  return { copy: value.with({ type, style, typing: old?.typing ?? 'loose' }), fits: found !== undefined };
}

/** A value with the quotes that kustomize gives it, not those that it keeps for looks. */
export function withTrueQuotes(scalar: Scalar): Scalar {
  const isQuoted = scalar.typing === 'quoted';
  return isQuoted === (scalar.style !== 'plain') ? scalar : scalar.with({ style: isQuoted ? 'double' : 'plain' });
}

/** A tree whose quotes do not pass to what is merged over it, as with Helm values. */
export function withoutQuotes<T extends Node>(node: T): T {
  return mapScalars(node, (scalar) => scalar.with({ typing: 'typed' }));
}
