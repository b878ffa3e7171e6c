/** The part of jq that `jqPathExpressions` are written in: paths, pipes, commas, and `select` with simple tests. */
import { NOWHERE } from '../../diagnostics/place.js';
import { searchPattern, type TextTest } from '../../resource/paths/pattern.js';
import { sameValue } from '../../yaml/equal.js';
import { fromValue, toValue } from '../../yaml/json.js';
import { itemsOf, type Node, nodeAt, textOf } from '../../yaml/tree.js';

/** A value, and the keys and indexes that lead to it. */
export interface Match {
  readonly node: Node | undefined;
  readonly path: readonly (string | number)[];
}

type Filter = (input: Match) => Match[];

const TOKEN = /\s*("(?:[^"\\]|\\.)*"|\.?[A-Za-z_]\w*|-?\d+|[=!]=|\S)/g;
const LONGEST = 1000;
const NULL = fromValue(null);
const TEXT_TESTS = new Map<string, (argument: string) => TextTest>([
  ['startswith', (start) => (text) => text.startsWith(start)],
  ['endswith', (end) => (text) => text.endsWith(end)],
  ['contains', (part) => (text) => text.includes(part)],
  ['test', (pattern) => searchPattern(pattern, NOWHERE)],
]);

/** What an expression finds in an object, or nothing if it uses more of jq. */
export function readJqPath(expression: string): ((doc: Node) => Match[]) | undefined {
  if (expression.length > LONGEST) return undefined;
  const tokens = Array.from(expression.matchAll(TOKEN), ([, token]) => token as string).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const closed = <T>(token: string, value: T): T => (take(token) ? value : refuse());
  const literal = (): unknown => JSON.parse(tokens.pop() ?? '');
  const joined = (operator: string, operand: () => Filter, join: (a: Filter, b: Filter) => Filter) => (): Filter => {
    let filter = operand();
    while (take(operator)) filter = join(filter, operand());
    return filter;
  };

  function term(): Filter {
    const name = tokens.at(-1) ?? '';
    if (name.startsWith('.')) return (input) => [input];
    if (take('(')) return closed(')', pipeline());
    if (take('not')) return (input) => truth(!isTrue([input]));
    if (take('select')) {
      const test = closed(')', take('(') ? pipeline() : refuse());
      return (input) => (isTrue(test(input)) ? [input] : []);
    }
    const test = TEXT_TESTS.get(name);
    if (test && take(name) && take('(')) {
      const fits = test(String(closed(')', literal())));
      return ({ node }) => truth(fits(textOf(node)));
    }
    const value = fromValue(literal());
    return () => [{ node: value, path: [] }];
  }

  function path(): Filter {
    let filter = term();
    while (/^[.[?]/.test(tokens.at(-1) ?? '')) {
      const token = tokens.pop() as string;
      if (token === '[') filter = piped(filter, take(']') ? children : child(closed(']', literal())));
      else if (token.length > 1) filter = piped(filter, child(token.slice(1)));
      else if (token === '.' && tokens.at(-1)?.startsWith('"')) filter = piped(filter, child(literal()));
      else if (token === '.' && tokens.at(-1)?.startsWith('.')) refuse();
    }
    return filter;
  }

  const same = (a: Filter, b: Filter, input: Match): boolean =>
    sameValue(a(input)[0]?.node ?? NULL, b(input)[0]?.node ?? NULL);
  const equal = joined('==', path, (a, b) => (input) => truth(same(a, b, input)));
  const unequal = joined('!=', equal, (a, b) => (input) => truth(!same(a, b, input)));
  const both = joined('and', unequal, (a, b) => (input) => truth(isTrue(a(input)) && isTrue(b(input))));
  const either = joined('or', both, (a, b) => (input) => truth(isTrue(a(input)) || isTrue(b(input))));
  const several = joined(',', either, (a, b) => (input) => distinct([...a(input), ...b(input)]));
  const pipeline = joined('|', several, piped);
  try {
    const filter = pipeline();
    return tokens.length ? undefined : (doc) => filter({ node: doc, path: [] });
  } catch {
    return undefined;
  }
}

function refuse(): never {
  throw new SyntaxError('not a path');
}

/** Commas in a row would otherwise double the matches at each one. */
function distinct(matches: readonly Match[]): Match[] {
  return [...new Map(matches.map((match) => [JSON.stringify(match.path), match])).values()];
}

function piped(first: Filter, second: Filter): Filter {
  return (input) => first(input).flatMap(second);
}

function child(key: unknown): Filter {
  if (typeof key === 'string') return ({ node, path }) => [{ node: nodeAt(node, key), path: [...path, key] }];
  if (typeof key !== 'number') return refuse();
  return ({ node, path }) => [
    { node: itemsOf(node).at(key), path: [...path, key < 0 ? itemsOf(node).length + key : key] },
  ];
}

function children({ node, path }: Match): Match[] {
  const entries = node?.kind === 'map' ? node.entries() : [...itemsOf(node).entries()];
  return entries.map(([key, value]) => ({ node: value, path: [...path, key] }));
}

function truth(value: boolean): Match[] {
  return [{ node: fromValue(value), path: [] }];
}

function isTrue(matches: readonly Match[]): boolean {
  return matches.some(({ node }) => node && (node.kind !== 'scalar' || ![false, null].includes(toValue(node) as null)));
}
