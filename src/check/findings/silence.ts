import { didYouMean } from '../../diagnostics/suggest.js';
import { IGNORE_RULES } from '../../engine/kustomization/settings.js';
import { type Node, nodeAt, type Scalar } from '../../yaml/tree.js';
import type { Finding } from './finding.js';
import { RULES } from './rules.js';

/**
 * Leaves out the findings of the rules that an object's annotation names, or one of those of its kustomizations.
 * A name that is no rule becomes a finding.
 */
export function silenced(
  findings: readonly Finding[],
  doc: Node,
  inherited: readonly Scalar[] = [],
): readonly Finding[] {
  const own = nodeAt(doc, 'metadata', 'annotations', IGNORE_RULES);
  const annotations = own?.kind === 'scalar' && !own.secret ? [own, ...inherited] : inherited;
  if (annotations.length === 0) return findings;
  const named = annotations.flatMap((place) => (place.text.match(/[^\s,]+/g) ?? []).map((name) => ({ name, place })));
  const misspelt = named
    .filter(({ name }) => !Object.hasOwn(RULES, name))
    .map(({ name, place }): Finding => {
      const message = `${IGNORE_RULES} names ${JSON.stringify(name)}, which is no rule`;
      return {
        rule: 'unknown-rule',
        place,
        object: '',
        field: '',
        message,
        hint: didYouMean(name, Object.keys(RULES)),
      };
    });
  return [...findings, ...misspelt].filter(({ rule }) => !named.some(({ name }) => name === rule));
}
