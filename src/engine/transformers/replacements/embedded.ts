import { randomInt } from 'node:crypto';
import { KustardError } from '../../../diagnostics/error.js';
import { NOWHERE } from '../../../diagnostics/place.js';
import { commentsIn } from '../../../quirks/filter-text.js';
import { rewriteEmbeddedYaml } from '../../../quirks/go-yaml/rewrite.js';
import { reprint } from '../../../quirks/reprint.js';
import { datesAsTimestamps } from '../../../quirks/retype.js';
import { copiedOver, withTrueQuotes } from '../../../quirks/typing.js';
import { editMatches } from '../../../resource/paths/edit-matches.js';
import { joinTexts, replacePart } from '../../../resource/text.js';
import type { Repair } from '../../../settings/repairs.js';
import { writeJson } from '../../../yaml/json.js';
import { readDocuments } from '../../../yaml/read.js';
import { isAmbiguous } from '../../../yaml/scalars.js';
import { mapScalars, type NameLink, type Node, type Scalar, scalarNode, stringNode } from '../../../yaml/tree.js';
import { readOptions } from '../../load/read-file.js';
import type { Scope } from '../../scope/scope.js';
import { patternFilter } from './filters.js';
import type { FieldOptions, FieldPath } from './read.js';
import { keyBefore } from './read.js';

/**
 * Printing embedded text anew moves everything in it. For that one trip, each followed name is swapped for a word
 * that occurs nowhere else, and is found again by it.
 */
class StandIns {
  readonly #names: { readonly text: string; readonly object: NameLink['object'] }[] = [];
  readonly #word: string;

  constructor(texts: readonly string[]) {
    let attempt = 0;
    while (texts.some((text) => text.includes(`link${attempt}x`))) attempt = randomInt(2 ** 40);
    this.#word = `link${attempt}x`;
  }

  hide({ text, links = [] }: Scalar): string {
    return links.reduceRight((hidden, { start, end, object }) => {
      const number = this.#names.push({ text: text.slice(start, end), object }) - 1;
      return `${hidden.slice(0, start)}${this.#word}${number}x${hidden.slice(end)}`;
    }, text);
  }

  reveal(text: string): Scalar {
    if (this.#names.length === 0) return stringNode(text);
    const pieces = text.split(new RegExp(`${this.#word}(\\d+)x`)).map((piece, index) => {
      const name = index % 2 === 1 ? this.#names[Number(piece)] : undefined;
      if (!name) return piece;
      return scalarNode({ text: name.text, links: [{ start: 0, end: name.text.length, object: name.object }] });
    });
    return joinTexts(pieces, NOWHERE);
  }
}

export interface EmbeddedWrite {
  /** The path from the top of the embedded text. */
  readonly rest: readonly string[];
  readonly path: FieldPath;
  readonly options: FieldOptions;
  readonly value: Node;
  readonly refuse: (cause: string) => never;
}

/** Writes a value into JSON or YAML that a string holds, and gives the new text. */
export function writeEmbedded(
  scope: Scope,
  holder: Scalar,
  { rest, path, options, value, refuse }: EmbeddedWrite,
): Scalar {
  const { build } = scope;
  const standIns = new StandIns([holder.text, value.kind === 'scalar' ? value.text : '']);
  const text = standIns.hide(holder);
  const hidden = mapScalars(value, (scalar) => {
    if (!scalar.links) return scalar;
    // The name alone may need quotes that its stand-in does not.
    const style = isAmbiguous(scalar.text) ? 'double' : 'plain';
    return stringNode(standIns.hide(scalar), scalar, style);
  });
  const [document, second] = parse(scope, text, refuse);
  if (!document || document.kind === 'scalar')
    return refuse('a single value is in the way, which is no JSON or YAML map or list');
  const field = keyBefore(path, rest);
  const isRepaired = scope.repairs('embedded-text');
  const skip = (what: string, repair?: Repair): void =>
    build.warn({ code: 'skipped', message: `${what}, as in kustomize`, place: path.place, repair });
  let mismatch: Scalar | undefined;
  const { root, matches } = editMatches(document, {
    path: rest,
    create: options.create,
    keepsDates: true,
    place: path.place,
    refuse,
    pick: patternFilter(scope, path, field, (scalar) => standIns.reveal(scalar.text).text),
    belowScalar: (inner, below) => {
      // Without the repair this only refuses a path that the inner text lacks.
      const { text: written } = writeEmbedded(scope, inner, { rest: below, path, options, value: hidden, refuse });
      if (isRepaired) return inner.with({ text: written });
      skip('a path cannot write into text that is embedded in embedded text, and changes nothing', 'embedded-text');
      return inner;
    },
    write: (old) => {
      if (old ? old.kind !== 'scalar' : hidden.kind !== 'scalar') return mapScalars(hidden, withTrueQuotes);
      if (hidden.kind !== 'scalar') skip(`a ${hidden.kind} cannot replace a single value, which is emptied`);
      const source =
        hidden.kind === 'scalar' && hidden !== value
          ? hidden
          : stringNode(hidden.kind === 'scalar' ? hidden.text : '', hidden);
      const current = old as Scalar | undefined;
      const { delimiter, index } = options;
      const given = delimiter && isRepaired ? replacePart(current, delimiter, index, source) : source;
      const { copy, fits } = copiedOver(current, given, true);
      if (!fits) mismatch = current;
      return copy;
    },
  });
  if (matches === 0) return refuse('the embedded text has no such field');
  const isJson = /^\s*[[{]/.test(text) && !second;
  if (mismatch) {
    skip(
      `the value is not of the embedded field's type, and ${isJson ? 'is not written' : `is written with !!${mismatch.type} before it`}`,
    );
    if (isJson) return holder;
  }
  const indent = text.includes('\n') && text.includes('  ') ? '  ' : undefined;
  const printed = isJson
    ? writeJson(datesAsTimestamps(reprint(root)), { sortKeys: true, goEscapes: true, indent })
    : rewriteEmbeddedYaml(text, document, root).text;
  const keep = (message: string): void => build.warn({ code: 'kept', message, place: path.place, field });
  if (second) keep(`kustomize would drop the later documents in ${path.text}`);
  if (!isJson && value.kind !== 'scalar' && commentsIn(value).length > 0)
    keep(`kustomize would copy the comments of the source into ${path.text} too`);
  return standIns.reveal(printed);
}

function parse(scope: Scope, text: string, refuse: (cause: string) => never): readonly Node[] {
  try {
    return readDocuments({ name: 'the embedded text', text, secret: true }, readOptions(scope.build));
  } catch (error) {
    if (!(error instanceof KustardError)) throw error;
    return refuse(error.message);
  }
}
