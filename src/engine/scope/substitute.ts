import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { pairValue } from '../../resource/metadata.js';
import { resolvePlain } from '../../yaml/scalars.js';
import { type MapNode, mapScalars, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';

export const SUBSTITUTE = 'kustard/substitute';

const DEEPEST_DEFAULT = 10;

export function optsOut(doc: MapNode): boolean {
  return pairValue(doc, 'annotations', SUBSTITUTE)?.toLowerCase() === 'false';
}

/** Where the brace closes that is open at `start`. A default may hold braces of its own, in pairs. */
function closingBrace(text: string, start: number): number {
  for (let at = start, open = 1; at < text.length; at++) {
    if (text[at] === '{') open++;
    else if (text[at] === '}' && --open === 0) return at;
  }
  return -1;
}

function unset(build: BuildContext, name: string, place: Place, isSecret: boolean): KustardError {
  // What stands in the braces may be a piece of a password, unless it is spelt as variables are.
  if (isSecret && !/^[A-Z][A-Z_]+\d*$/.test(name)) {
    return new KustardError(
      'this secret value names a variable that is not set',
      place,
      'Write $${ for the text ${ itself.',
    );
  }
  const hint = `Set it in the Application's plugin.env, give a default with \${${name}:=…}, or write $\${${name}} for the text itself.`;
  return new KustardError(
    `the variable ${name} is not set`,
    place,
    didYouMean(name, build.request.variables?.keys() ?? []) ?? hint,
  );
}

/** Fills `${VAR}` and `${VAR:=default}`. As in a shell, the default also stands in for an empty value. */
export function substituteText(build: BuildContext, text: string, place: Place, isSecret: boolean, depth = 0): string {
  if (!text.includes('${')) return text;
  if (depth > DEEPEST_DEFAULT) throw new KustardError('the defaults of variables nest too deeply', place);
  const opening = /\$\$\{|\$\{([A-Za-z_]\w*)(\}|:=)/g;
  let filled = '';
  let rest = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, name, mark] = match;
    let value = name === undefined ? '${' : build.request.variables?.get(name);
    if (mark === ':=') {
      const end = closingBrace(text, opening.lastIndex);
      if (end < 0) throw new KustardError("a variable's default lacks its closing brace", place);
      value ||= substituteText(build, text.slice(opening.lastIndex, end), place, isSecret, depth + 1);
      opening.lastIndex = end + 1;
    }
    if (value === undefined) throw unset(build, name as string, place, isSecret);
    build.charge(value.length, place);
    filled += text.slice(rest, match.index) + value;
    rest = opening.lastIndex;
  }
  return filled + text.slice(rest);
}

function isOneVariable(text: string): boolean {
  return /^\$\{[A-Za-z_]/.test(text) && closingBrace(text, 2) === text.length - 1;
}

/** Fills every value of a tree. Keys stay as they are, and no value adds structure. */
export function substitute<T extends Node>(build: BuildContext, node: T, kind = textOf(nodeAt(node, 'kind'))): T {
  return mapScalars(node, (scalar) => {
    const text = scalar.type === 'string' ? substituteText(build, scalar.text, scalar, kind === 'Secret') : scalar.text;
    if (text === scalar.text) return scalar;
    const typed = scalar.style === 'plain' && text !== '' && isOneVariable(scalar.text) ? resolvePlain(text) : 'string';
    return scalar.with({ text, type: typed === 'timestamp' ? 'string' : typed });
  });
}
