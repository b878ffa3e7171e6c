import { itemsAt, pairsAt, textAt, textsAt } from '../../argocd/source/values.js';
import { KustardError } from '../../diagnostics/error.js';
import { meets, type Requirement } from '../../resource/select/requirements.js';
import { type MapNode, type Node, textOf } from '../../yaml/tree.js';
import { show } from '../templates/format.js';
import { StringMap, type Value } from '../templates/values.js';
import type { WorkspaceOptions } from '../workspace.js';
import type { Parameters, Substitution } from './substitution.js';

/** What the generators of one ApplicationSet work with. */
export interface SetContext {
  readonly workspace: WorkspaceOptions;
  readonly substitution: Substitution;
}

/** Each value as text, under its path with dots. */
export function flattened(parameters: Parameters): Map<string, string> {
  const flat = new Map<string, string>();
  const visit = (value: Value, path: string): void => {
    if (typeof value !== 'object' || value === null) flat.set(path, show(value));
    else for (const [key, item] of value.entries()) visit(item, `${path}.${key}`);
  };
  for (const [key, value] of parameters) visit(value, key);
  return flat;
}

/** Adds a generator's `values`, which may use its other parameters, but not each other. */
export function withValues(parameters: Parameters, generator: MapNode, substitution: Substitution): Parameters {
  const values = pairsAt(generator, 'values').map(
    ([key, value]) => [key, substitution.text(value, parameters)] as const,
  );
  if (!substitution.goTemplate) for (const [key, text] of values) parameters.set(`values.${key}`, text);
  else if (values.length > 0) parameters.set('values', new StringMap(values));
  return parameters;
}

const OPERATORS = new Map<string, Requirement['operator']>([
  ['In', 'in'],
  ['NotIn', 'notin'],
  ['Exists', 'exists'],
  ['DoesNotExist', 'absent'],
]);

/** A Kubernetes label selector, with `matchLabels` and `matchExpressions`. */
export function readSelector(selector: Node | undefined): Requirement[] {
  const labels = pairsAt(selector, 'matchLabels').map(
    ([key, { text }]): Requirement => ({ key, operator: 'in', values: [text] }),
  );
  const expressions = itemsAt(selector, 'matchExpressions').map((expression): Requirement => {
    const operator = OPERATORS.get(textAt(expression, 'operator'));
    const values = textsAt(expression, 'values').map(textOf);
    if (!operator) throw new KustardError('the operator must be In, NotIn, Exists or DoesNotExist', expression);
    if (values.length > 0 !== operator.endsWith('in')) {
      throw new KustardError('In and NotIn need values, and the other operators take none', expression);
    }
    return { key: textAt(expression, 'key'), operator, values };
  });
  return [...labels, ...expressions];
}

export function selects(selector: readonly Requirement[], labels: ReadonlyMap<string, string>): boolean {
  return selector.every((requirement) => meets(requirement, labels.get(requirement.key)));
}
