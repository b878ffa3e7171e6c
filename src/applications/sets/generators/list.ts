import { asMap, asText, itemsAt, pairsAt, scalarAt } from '../../../argocd/source/values.js';
import { KustardError } from '../../../diagnostics/error.js';
import type { MapNode, Scalar } from '../../../yaml/tree.js';
import { readYaml } from '../../read-yaml.js';
import { dataOf } from '../../templates/data.js';
import type { SetContext } from '../parameters.js';
import type { Parameters } from '../substitution.js';

export function listParameters(list: MapNode, { substitution }: SetContext): Parameters[] {
  const elements = itemsAt(list, 'elements').map((item) => asMap(item, 'an element'));
  const written = elements.map((element) =>
    substitution.goTemplate ? (dataOf(element) as Parameters) : flatElement(element),
  );
  const yaml = scalarAt(list, 'elementsYaml');
  if (!yaml) return written;
  substitution.spend(yaml.text.length, yaml);
  return [...written, ...elementsIn(yaml)];
}

/** Without `goTemplate` an element holds only strings, and a map of them in `values`. */
function flatElement(element: MapNode): Parameters {
  const own = element
    .delete('values')
    .entries()
    .map(([key, value]) => [key, asText(value, `without goTemplate, ${key}`).text] as const);
  return new Map([...own, ...pairsAt(element, 'values').map(([key, { text }]) => [`values.${key}`, text] as const)]);
}

function elementsIn(yaml: Scalar): Parameters[] {
  try {
    const [document] = readYaml({ name: 'elementsYaml', text: yaml.text });
    if (document && document.kind !== 'list') throw new KustardError('a list is expected');
    return (document?.items ?? []).map((item) => dataOf(asMap(item, 'an element')) as Parameters);
  } catch (error) {
    throw error instanceof KustardError
      ? error.retold({ reason: `in elementsYaml, ${error.reason}`, place: yaml })
      : error;
  }
}
