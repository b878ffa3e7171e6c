import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { takesTextAnywhere } from '../../kubernetes/conventions.js';
import { typeOfField } from '../../kubernetes/field-type.js';
import type { Gvk } from '../../kubernetes/identity.js';
import { pairValue } from '../../resource/metadata.js';
import { resolvePlain } from '../../yaml/scalars.js';
import type { MapNode, Node, Scalar } from '../../yaml/tree.js';
import { mapWithPaths, type NodePath } from '../../yaml/walk.js';
import type { BuildContext } from '../load/context.js';
import { mayHoldClearText } from '../sops/clear-text.js';

const SUBSTITUTE = 'kustard/substitute';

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

function unset(build: BuildContext, name: string, place: Scalar, isSecret: boolean): KustardError {
  // What stands in the braces may be a piece of a password, unless it is spelt as variables are and was never encrypted.
  if (mayHoldClearText(build, place) || (isSecret && !/^[A-Z][A-Z_]+\d*$/.test(name))) {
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

/** Scripts rely on this form staying text. One that names a variable of the Application is probably meant for it. */
function warnOfShellDefault(build: BuildContext, name: string, place: Scalar): void {
  if (!build.request.variables?.has(name) || mayHoldClearText(build, place)) return;
  const message = `\${${name}:-…} stays text, though the Application sets ${name}`;
  build.warn({
    code: 'skipped',
    message,
    place,
    hint: `Write \${${name}:=…} to fill it, or $\${${name}:-…} for a script.`,
  });
}

/** Fills `${VAR}` and `${VAR:=default}`. As in a shell, the default also stands in for an empty value. */
function fill(build: BuildContext, text: string, place: Scalar, isSecret: boolean, depth = 0): string {
  if (!text.includes('${')) return text;
  if (depth > DEEPEST_DEFAULT) throw new KustardError('the defaults of variables nest too deeply', place);
  const opening = /\$\$\{|\$\{([A-Za-z_]\w*)(\}|:=|:-)/g;
  let filled = '';
  let rest = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, name, mark] = match;
    if (mark === ':-') {
      warnOfShellDefault(build, name as string, place);
      continue;
    }
    let value = name === undefined ? '${' : build.request.variables?.get(name);
    if (mark === ':=') {
      const end = closingBrace(text, opening.lastIndex);
      if (end < 0) throw new KustardError("a variable's default lacks its closing brace", place);
      value ||= fill(build, text.slice(opening.lastIndex, end), place, isSecret, depth + 1);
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

/** Fills a value that stays text, whatever it looks like then. */
export function substituteText(build: BuildContext, scalar: Scalar, isSecret = scalar.secret !== undefined): Scalar {
  const text = scalar.type === 'string' ? fill(build, scalar.text, scalar, isSecret) : scalar.text;
  return text === scalar.text ? scalar : scalar.with({ text });
}

/**
 * Fills every value of a tree that stands at some path in an object of some type. Keys stay as they are, and no value
 * adds structure.
 */
export function substitute<T extends Node>(build: BuildContext, node: T, type?: Gvk, at: NodePath = []): T {
  return mapWithPaths(node, (scalar, path) => {
    const filled = substituteText(build, scalar, scalar.secret !== undefined || type?.kind === 'Secret');
    if (filled === scalar || scalar.style !== 'plain' || filled.text === '' || !isOneVariable(scalar.text))
      return filled;
    const looks = resolvePlain(filled.text);
    if (looks === 'string' || looks === 'timestamp') return filled;
    const whole = [...at, ...path];
    const takes = type && (typeOfField(type, whole) ?? (takesTextAnywhere(whole) ? 'text' : undefined));
    return takes === 'text' ? filled : filled.with({ type: looks });
  });
}
