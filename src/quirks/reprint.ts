/** kustomize prints each object that it loads and reads it again, which changes a few values. */
import { canonicalTimestamp } from '../yaml/timestamps.js';
import type { Node, Scalar } from '../yaml/tree.js';
import { goStyle } from './go-yaml/style.js';

/** An object after that trip. With `keepsFolded`, no `>` block changes. Those in its own annotations never do. */
export function reprintObject(object: Node, keepsFolded: boolean, inBrackets = false): Node {
  if (object.kind !== 'map') return object;
  const inside = inBrackets || object.inBrackets;
  return object.map((value, key) =>
    key === 'metadata' && value.kind === 'map'
      ? value.map((field, name) => reprint(field, keepsFolded || name === 'annotations', inside || value.inBrackets))
      : reprint(value, keepsFolded, inside),
  );
}

export function reprint(root: Node, keepsFolded = false, inBrackets = false): Node {
  const inBlock = (node: Node): Node => {
    if (node.kind !== 'scalar') return node.map(node.inBrackets ? inFlow : inBlock);
    if (node.style !== 'folded' || keepsFolded) return node;
    const text = reprintFolded(node.text);
    return text === node.text ? node : node.with({ text });
  };
  return inBrackets ? inFlow(root) : inBlock(root);
}

function inFlow(node: Node): Node {
  if (node.kind !== 'scalar') return node.map(inFlow);
  return getsQuotes(node) ? node.with({ type: 'string' }) : node;
}

/** In brackets, the printer puts quotes around an empty value and a time. */
function getsQuotes({ text, type }: Scalar): boolean {
  return type !== 'string' && (text === '' || (text.includes(':') && canonicalTimestamp(text) !== undefined));
}

/**
 * A `>` block after kustomize has printed it and read it again. Its printer decides by the block's first line whether
 * to double each line break, where it should look at the next line. Applications run with the outcome, so it is kept.
 */
function reprintFolded(text: string): string {
  if (!text.includes('\n') || goStyle(text, 'folded', false) !== 'folded') return text;
  if (/^\n*[ \t]/.test(text)) {
    const join = (_: string, line: string, breaks: string): string => line + (breaks || ' ');
    return text.replace(/^([^ \t\n].*)\n(\n*)(?=[^ \t\n])/gm, join);
  }
  return text.replace(/^[^ \t\n].*\n(?=\n*[ \t]|\n+(?![\s\S]))/gm, '$&\n');
}
