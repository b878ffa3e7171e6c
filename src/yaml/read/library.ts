import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import type { KustardError } from '../../diagnostics/error.js';
import type { Node, ScalarStyle } from '../tree.js';
import type { Mark, TreeBuilder } from './builder.js';
import type { Fault } from './faults.js';
import type { DocumentText } from './stream.js';

const STYLES: Record<Yaml.Scalar.Type, ScalarStyle> = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_LITERAL: 'literal',
  BLOCK_FOLDED: 'folded',
};

/** The package's own messages may quote the text. */
const FAULTS_BY_CODE: Partial<Record<Yaml.ErrorCode, Fault>> = {
  ALIAS_PROPS: 'properties',
  BAD_DQ_ESCAPE: 'escape',
  BAD_INDENT: 'indent',
  BAD_SCALAR_START: 'reserved',
  BLOCK_AS_IMPLICIT_KEY: 'colon',
  MULTILINE_IMPLICIT_KEY: 'noColon',
  MULTIPLE_ANCHORS: 'properties',
  MULTIPLE_TAGS: 'properties',
  TAB_AS_INDENT: 'tab',
};

const MARKS: Partial<Record<Yaml.CST.TokenType, Mark>> = {
  comment: 'comment',
  'seq-item-ind': 'dash',
  'flow-seq-end': 'close',
  'flow-map-end': 'close',
};

/** The package needs some hundred bytes for each. A definition of 2 MB, more than a cluster stores, has fewer. */
const MOST_LEXEMES = 500_000;

let loaded: typeof Yaml | undefined;

/** Loading `yaml` takes longer than building a small application, so it waits for its first use. */
function yamlLibrary(): typeof Yaml {
  loaded ??= createRequire(import.meta.url)('yaml') as typeof Yaml;
  return loaded;
}

/** Reads a document with the `yaml` package, which knows all of the syntax. */
export function readWithLibrary({ text, start }: DocumentText, builder: TreeBuilder): Node {
  builder.startDocument(start);
  const composer = new (yamlLibrary().Composer)({ schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false });
  let fault: KustardError | undefined;
  // Left alone, the composer goes on after an error, and a text can hold very many.
  const onError = (where: ErrorPlace, code: Yaml.ErrorCode, _message: string, isWarning?: boolean): void => {
    if (isWarning) return;
    fault ??= builder.fault(FAULTS_BY_CODE[code] ?? 'other', offsetOf(where));
    throw fault;
  };
  Object.assign(composer, { onError });
  const [document] = composer.compose(tokens(text, builder), true, text.length);
  const error = document?.errors[0];
  if (error) onError(error.pos, error.code, '');
  if (document && text.slice(text.lastIndexOf('\n') + 1).trim() !== '') endWithoutBreak(document, text.length);
  return convert(document?.contents ?? null, 0, builder);
}

type ErrorPlace = number | readonly number[] | { readonly offset: number };

function offsetOf(where: ErrorPlace): number {
  if (typeof where === 'number') return where;
  return 'offset' in where ? where.offset : (where[0] ?? 0);
}

/** go-yaml adds no line break to a block of text that ends the file without one. */
function endWithoutBreak(document: Yaml.Document, end: number): void {
  yamlLibrary().visit(document, {
    Scalar(_, scalar): void {
      if (scalar.type?.startsWith('BLOCK') && scalar.range?.[1] === end)
        scalar.source = scalar.source?.replace(/\n$/, '');
    },
  });
}

/** Feeds the parser piece by piece, to stop at deep nesting before it costs memory or the call stack. */
function* tokens(text: string, builder: TreeBuilder): Generator<Yaml.CST.Token> {
  const { CST, Lexer, Parser } = yamlLibrary();
  const parser = new Parser();
  let previous = '';
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    const mark = previous === CST.SCALAR ? undefined : MARKS[CST.tokenType(lexeme) ?? 'scalar'];
    if (mark) builder.note(mark, parser.offset);
    previous = lexeme;
    if (++count > MOST_LEXEMES) throw builder.fault('rareAndLarge', 0);
    yield* parser.next(lexeme);
    // Besides the collections, the stack holds the document and a scalar.
    if (parser.stack.length > builder.maxNesting + 2) builder.passLimit('max-nesting', parser.offset);
  }
  yield* parser.end();
}

function convert(node: Yaml.ParsedNode | null, near: number, builder: TreeBuilder): Node {
  if (!node) return builder.plain('', near);
  if (yamlLibrary().isAlias(node)) return builder.alias(node.source, node.range[0]);
  builder.anchor(node.anchor);
  const converted = builder.tagged(content(node, builder), node.tag);
  builder.anchor(node.anchor, converted);
  return converted;
}

function content(node: Exclude<Yaml.ParsedNode, Yaml.Alias>, builder: TreeBuilder): Node {
  const { isScalar, isSeq } = yamlLibrary();
  const at = node.range[0];
  if (isScalar(node)) {
    const style = STYLES[node.type ?? 'PLAIN'];
    return style === 'plain' ? builder.plain(node.source, at) : builder.string(node.source, style, at);
  }
  const flow = node.flow === true;
  const mark = builder.open(at);
  if (isSeq(node)) {
    for (const item of node.items) builder.add(convert(item, at, builder));
    return builder.closeList(mark, at, flow);
  }
  for (const pair of node.items) {
    const keyAt = pair.key?.range[0] ?? at;
    const key = convert(pair.key, at, builder);
    if (key.kind !== 'scalar') throw builder.fault('complexKey', keyAt);
    builder.key(key.text, key.style, keyAt);
    builder.add(convert(pair.value, keyAt, builder));
  }
  return builder.closeMap(mark, at, flow);
}
