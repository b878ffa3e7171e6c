import { pairValue } from '../resource/metadata.js';
import { KustardError } from '../yaml/error.js';
import { resolvePlain } from '../yaml/scalars.js';
import type { Place } from '../yaml/source.js';
import { didYouMean } from '../yaml/suggest.js';
import { type MapNode, mapScalars, type Node, Scalar } from '../yaml/tree.js';
import type { BuildContext } from './context.js';

export const SUBSTITUTE = 'kustard/substitute';

// The default stops at a further `${`, which keeps a text full of unclosed openings linear.
const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::=((?:[^$}]|\$(?!\{)){0,65536}))?\}/g;
const ONE_REFERENCE = /^\$\{[A-Za-z_][^}]*\}$/;

export function optsOut(doc: MapNode): boolean {
  return pairValue(doc, 'annotations', SUBSTITUTE)?.toLowerCase() === 'false';
}

/** Fills `${VAR}` and `${VAR:=default}`. As in a shell, the default also stands in for an empty value. */
export function substituteText(build: BuildContext, text: string, place: Place): string {
  if (!text.includes('${')) return text;
  const variables = build.request.variables ?? new Map<string, string>();
  return text.replace(REFERENCE, (_, name: string | undefined, fallback: string | undefined) => {
    if (name === undefined) return '${';
    const value = variables.get(name) || (fallback ?? variables.get(name));
    if (value === undefined) {
      const hint = `Set it in the Application's plugin.env, give a default with \${${name}:=…}, or write $\${${name}} for the text itself.`;
      throw new KustardError(`the variable ${name} is not set`, place, didYouMean(name, variables.keys()) ?? hint);
    }
    build.charge(value.length, place);
    return value;
  });
}

/** Fills every value of a tree. Keys stay as they are, and no value adds structure. */
export function substitute<T extends Node>(build: BuildContext, node: T): T {
  return mapScalars(node, (scalar) => {
    const text = scalar.type === 'string' ? substituteText(build, scalar.text, scalar) : scalar.text;
    if (text === scalar.text) return scalar;
    const typed =
      scalar.style === 'plain' && text !== '' && ONE_REFERENCE.test(scalar.text) ? resolvePlain(text) : 'string';
    return new Scalar(text, typed === 'timestamp' ? 'string' : typed, scalar.style, scalar.source, scalar.offset);
  });
}
