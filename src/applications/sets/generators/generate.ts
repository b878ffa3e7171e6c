import { asMap, asText, itemsAt, mapAt, textsAt } from '../../../argocd/source/values.js';
import { KustardError } from '../../../diagnostics/error.js';
import { didYouMean } from '../../../diagnostics/suggest.js';
import { fromValue, writeJson } from '../../../yaml/json.js';
import type { MapNode, Node } from '../../../yaml/tree.js';
import { OutOfReach } from '../../application.js';
import { withSortedKeys } from '../../templates/data.js';
import { show } from '../../templates/format.js';
import { deepCopy, mergeInto } from '../../templates/values.js';
import { flattened, readSelector, type SetContext, selects } from '../parameters.js';
import type { Parameters, Substitution } from '../substitution.js';
import { clusterParameters } from './clusters.js';
import { gitParameters } from './git.js';
import { listParameters } from './list.js';

type Generator = (options: MapNode, context: SetContext, depth: number) => Parameters[] | Promise<Parameters[]>;

const GENERATORS = new Map<string, Generator>([
  ['list', listParameters],
  ['clusters', clusterParameters],
  ['git', gitParameters],
  ['matrix', matrix],
  ['merge', merge],
]);
const ONLINE = ['scmProvider', 'pullRequest', 'clusterDecisionResource', 'plugin', 'oci'];
const KINDS = [...GENERATORS.keys(), ...ONLINE];
const MOST_PARAMETER_SETS = 50_000;

/** The generators that an entry of `generators` names. There is one, as a rule. */
export function kindsOf(entry: MapNode): string[] {
  return KINDS.filter((kind) => mapAt(entry, kind));
}

/** An empty entry is left for some operator to fill in. Any other is a slip. */
export function namesNoGenerator(entry: MapNode): KustardError {
  const [written] = entry.keys.filter((key) => key !== 'selector');
  if (written === undefined) return new OutOfReach('this generator is empty', entry);
  const hint = KINDS.includes(written) ? `Write ${written}: {}` : didYouMean(written, KINDS);
  return new KustardError(`${written} names no generator`, entry, hint);
}

/** What one generator gives and the entry's selector keeps. The second of a matrix may use what the first has `given`. */
export async function generate(
  entry: MapNode,
  kind: string,
  context: SetContext,
  depth = 0,
  given?: Parameters,
): Promise<Parameters[]> {
  const generator = GENERATORS.get(kind);
  if (!generator) throw new OutOfReach(`the ${kind} generator needs an outside service`, entry.placeOf(kind));
  const written = mapAt(entry, kind) as MapNode;
  const all = await generator(given?.size ? filledIn(written, given, context.substitution) : written, context, depth);
  for (const parameters of all) context.substitution.spend(parameters, written);
  const selector = readSelector(mapAt(entry, 'selector'));
  return selector.length > 0 ? all.filter((parameters) => selects(selector, flattened(parameters))) : all;
}

/** Its `values` may also use its own parameters, which are not known yet. */
function filledIn(options: MapNode, given: Parameters, substitution: Substitution): MapNode {
  const values = mapAt(options, 'values')?.map((value, key) => {
    const template = asText(value, `${key} in values`);
    return template.with({ text: substitution.textIfKnown(template, given) });
  });
  const filled = substitution.tree(options.delete('values'), given);
  return values ? filled.set('values', values) : filled;
}

function nested(child: Node, context: SetContext, depth: number, given?: Parameters): Promise<Parameters[]> {
  const entry = asMap(child, 'a generator');
  const [kind, second] = kindsOf(entry);
  if (!kind) throw namesNoGenerator(entry);
  if (second)
    throw new KustardError(`this entry has both ${kind} and ${second}`, entry, 'Give each an entry of its own.');
  if (depth > 0 && (kind === 'matrix' || kind === 'merge'))
    throw new KustardError('matrix and merge nest only once', entry);
  return generate(entry, kind, context, depth + 1, given);
}

async function matrix(options: MapNode, context: SetContext, depth: number): Promise<Parameters[]> {
  const [first, second, third] = itemsAt(options, 'generators');
  if (!first || !second || third) throw new KustardError('a matrix takes exactly two generators', options);
  const combined: Parameters[] = [];
  for (const left of await nested(first, context, depth)) {
    for (const right of await nested(second, context, depth, left)) {
      context.substitution.spend(left, options);
      combined.push(
        context.substitution.goTemplate ? mergeInto(right, deepCopy(left), true) : joined(left, right, options),
      );
      if (combined.length > MOST_PARAMETER_SETS)
        throw new KustardError(`the matrix gives more than ${MOST_PARAMETER_SETS} combinations`, options);
    }
  }
  return combined;
}

/** Without `goTemplate`, the two sides may not disagree. */
function joined(left: Parameters, right: Parameters, place: MapNode): Parameters {
  const both: Parameters = new Map();
  for (const [key, value] of [...left, ...right]) {
    if (both.has(key) && both.get(key) !== show(value)) {
      throw new KustardError(
        `both generators of the matrix give ${key}, with different values`,
        place,
        key.startsWith('path') ? 'Give one a pathParamPrefix.' : undefined,
      );
    }
    both.set(key, show(value));
  }
  return both;
}

async function merge(options: MapNode, context: SetContext, depth: number): Promise<Parameters[]> {
  const [children, keys] = [itemsAt(options, 'generators'), textsAt(options, 'mergeKeys')];
  if (children.length < 2 || keys.length === 0)
    throw new KustardError('a merge takes mergeKeys and at least two generators', options);
  let base: Map<string, Parameters> | undefined;
  for (const child of children) {
    const byKey = new Map<string, Parameters>();
    for (const parameters of await nested(child, context, depth)) {
      const key = writeJson(fromValue(withSortedKeys(keys.map(({ text }) => parameters.get(text)))));
      if (byKey.has(key)) throw new KustardError(`this generator gives the mergeKeys ${key} twice`, child);
      byKey.set(key, parameters);
      const known = base?.get(key);
      if (known && context.substitution.goTemplate) mergeInto(known, parameters, true);
      else for (const [name, value] of known ? parameters : []) known?.set(name, value);
    }
    base ??= byKey;
  }
  return [...(base?.values() ?? [])];
}
