import { KustardError, unlessRefused } from '../../../diagnostics/error.js';
import { isIdentityField } from '../../../kubernetes/conventions.js';
import { commentsIn } from '../../../quirks/filter-text.js';
import { rewriteEmbeddedYaml } from '../../../quirks/go-yaml/rewrite.js';
import { reprint } from '../../../quirks/reprint.js';
import { datesAsTimestamps } from '../../../quirks/retype.js';
import { copiedOver, withTrueQuotes } from '../../../quirks/typing.js';
import { editMatches } from '../../../resource/paths/edit-matches.js';
import { isSecret } from '../../../resource/secrecy.js';
import { replacePart } from '../../../resource/text.js';
import type { Repair } from '../../../settings/repairs.js';
import { writeJson } from '../../../yaml/json.js';
import { readDocuments } from '../../../yaml/read.js';
import { isAmbiguous } from '../../../yaml/scalars.js';
import { mapScalars, type Node, type Scalar, scalarsIn, stringNode } from '../../../yaml/tree.js';
import { readOptions } from '../../load/read-file.js';
import type { Scope } from '../../scope/scope.js';
import { patternFilter } from './filters.js';
import type { FieldOptions, FieldPath } from './read.js';
import { keyBefore } from './read.js';
import { StandIns } from './stand-ins.js';

export interface EmbeddedWrite {
  /** The path from the top of the embedded text. */
  readonly rest: readonly string[];
  readonly path: FieldPath;
  readonly options: FieldOptions;
  readonly value: Node;
  readonly refuse: (cause: string) => never;
}

/** Writes a value into JSON or YAML that a string holds, and gives the new text. */
export function writeEmbedded(scope: Scope, holder: Scalar, write: EmbeddedWrite): Scalar {
  const text = new EmbeddedText(scope, holder, write);
  text.write(write);
  return text.print();
}

/** The JSON or YAML that a string holds, between its reading and its printing. */
export class EmbeddedText {
  readonly #standIns: StandIns;
  readonly #text: string;
  readonly #document: Node;
  readonly #isJson: boolean;
  readonly #hasLaterDocuments: boolean;
  readonly #written = new Set<Node | undefined>();
  #root: Node | undefined;
  #hasAliases = false;
  #isSecret = false;

  constructor(
    private readonly scope: Scope,
    private readonly holder: Scalar,
    { value, refuse }: EmbeddedWrite,
  ) {
    this.#standIns = new StandIns([holder.text, value.kind === 'scalar' ? value.text : '']);
    this.#text = this.#standIns.hide(holder);
    const [document, second] = this.#parse(refuse);
    const isTree = document && document.kind !== 'scalar';
    this.#document = isTree ? document : refuse('a single value is in the way, which is no JSON or YAML map or list');
    this.#hasLaterDocuments = second !== undefined;
    this.#isJson = /^\s*[[{]/.test(this.#text) && !second;
  }

  #parse(refuse: EmbeddedWrite['refuse']): readonly Node[] {
    const onAlias = (): void => {
      this.#hasAliases = true;
    };
    try {
      const source = { name: 'the embedded text', text: this.#text, secret: true };
      return readDocuments(source, { ...readOptions(this.scope.build), onAlias });
    } catch (error) {
      if (!(error instanceof KustardError)) throw error;
      return refuse(error.message);
    }
  }

  write(write: EmbeddedWrite): void {
    const { root, mismatch } = this.#edit(write, () => {});
    const outcome = this.#isJson ? 'is not written' : `is written with !!${mismatch?.type} before it`;
    if (mismatch) this.#skip(write, `the value is not of the embedded field's type, and ${outcome}`);
    if (!mismatch || !this.#isJson) this.#take(root, write);
  }

  /** kustomize prints and reads the text at each write. Where that changes nothing, it is enough to print it once. */
  get isStable(): boolean {
    return !this.#hasAliases && this.#printed(this.#document) === this.#text;
  }

  /** A further write to a stable text. It is declined if its outcome could depend on a printing in between. */
  tryWrite(write: EmbeddedWrite): boolean {
    const { value } = write;
    if (value.kind !== 'scalar' || !/^\S(.*\S)?$/.test(value.text) || !this.#standIns.suits(value.text)) return false;
    let isSafe = true;
    const edited = unlessRefused(() =>
      this.#edit(write, (node) => {
        isSafe &&= !node || (node.kind === 'scalar' && !this.#written.has(node) && !node.text.includes('\n'));
      }),
    );
    if (!edited || !isSafe || edited.mismatch || edited.isNested) return false;
    this.#take(edited.root, write);
    return true;
  }

  /** The holder with the new text. */
  print(): Scalar {
    const { holder } = this;
    if (!this.#root) return holder;
    const { text, links } = this.#standIns.reveal(this.#printed(this.#root));
    return holder.with({ text, links, type: 'string', secret: this.#isSecret ? 'value' : undefined });
  }

  #printed(root: Node): string {
    const text = this.#text;
    if (!this.#isJson) return rewriteEmbeddedYaml(text, this.#document, root).text;
    const indent = text.includes('\n') && text.includes('  ') ? '  ' : undefined;
    return writeJson(datesAsTimestamps(reprint(root)), { sortKeys: true, goEscapes: true, indent });
  }

  #take(root: Node, { path, rest, value }: EmbeddedWrite): void {
    this.#root = root;
    this.#isSecret ||= scalarsIn(value).some(isSecret);
    const keep = (message: string): void =>
      this.scope.build.warn({ code: 'kept', message, place: path.place, field: keyBefore(path, rest) });
    if (this.#hasLaterDocuments) keep(`kustomize would drop the later documents in ${path.text}`);
    if (!this.#isJson && value.kind !== 'scalar' && commentsIn(value).length > 0)
      keep(`kustomize would copy the comments of the source into ${path.text} too`);
  }

  /** `onLook` is told of each value that the write reads or replaces. */
  #edit(write: EmbeddedWrite, onLook: (node: Node | undefined) => void): Edited {
    const { scope } = this;
    const { rest, path, options, refuse } = write;
    const value = mapScalars(write.value, (scalar) => this.#withStandIns(scalar, path));
    const hasRepair = scope.repairs('embedded-text');
    const pick = patternFilter(scope, write, keyBefore(path, rest), ({ text }) => this.#standIns.reveal(text).text);
    let mismatch: Scalar | undefined;
    let isNested = false;
    const { root, matches } = editMatches(this.#root ?? this.#document, {
      path: rest,
      create: options.create,
      keepsDates: true,
      place: path.place,
      refuse,
      pick: (values, wanted, after) => {
        values.forEach(onLook);
        return pick(values, wanted, after);
      },
      belowScalar: (inner, below) => {
        isNested = true;
        // Without the repair this only refuses a path that the inner text lacks.
        const written = writeEmbedded(scope, inner, { ...write, rest: below, value });
        if (hasRepair) return written;
        this.#skip(
          write,
          'a path cannot write into text that is embedded in embedded text, and changes nothing',
          'embedded-text',
        );
        return inner;
      },
      write: (old) => {
        onLook(old);
        if (old ? old.kind !== 'scalar' : value.kind !== 'scalar') return mapScalars(value, withTrueQuotes);
        if (value.kind !== 'scalar')
          this.#skip(write, `a ${value.kind} cannot replace a single value, which is emptied`);
        const source =
          value.kind === 'scalar' && value !== write.value
            ? value
            : stringNode(value.kind === 'scalar' ? value.text : '', value);
        const current = old as Scalar | undefined;
        const given =
          options.delimiter && hasRepair ? replacePart(current, options.delimiter, options.index, source) : source;
        const { copy, fits } = copiedOver(current, given, true);
        if (!fits) mismatch = current;
        this.#written.add(copy);
        return copy;
      },
    });
    return matches > 0 ? { root, mismatch, isNested } : refuse('the embedded text has no such field');
  }

  #withStandIns(scalar: Scalar, path: FieldPath): Scalar {
    if (!scalar.links) return scalar;
    // A draft sees only the path to the text, not the one inside it.
    if (isIdentityField(path.parts)) return stringNode(scalar.text, scalar);
    // The name alone may need quotes that its stand-in does not.
    return stringNode(this.#standIns.hide(scalar), scalar, isAmbiguous(scalar.text) ? 'double' : 'plain');
  }

  #skip({ path }: EmbeddedWrite, what: string, repair?: Repair): void {
    this.scope.build.warn({ code: 'skipped', message: `${what}, as in kustomize`, place: path.place, repair });
  }
}

interface Edited {
  readonly root: Node;
  /** The old value, if the new one is not of its type. */
  readonly mismatch: Scalar | undefined;
  /** The path went on into text inside the text. */
  readonly isNested: boolean;
}
