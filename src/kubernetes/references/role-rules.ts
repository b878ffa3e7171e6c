import { itemsOf, type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { type Reference, wholeValue } from './reference.js';

/** Whether this is how the API spells a kind in its paths, as `ingresses` is for Ingress. */
function isResourceOf(resource: string, kind: string): boolean {
  const word = kind.toLowerCase();
  return [word, `${word}s`, `${word}es`, word.replace(/y$/, 'ies')].includes(resource);
}

/** The `resourceNames` of a role, each of which means the resources of its own rule. */
export function namesInRules(role: MapNode): Reference[] {
  return itemsOf(role.get('rules')).flatMap((rule, index) => {
    const names = itemsOf(nodeAt(rule, 'resourceNames'));
    if (names.length === 0) return [];
    const groups = itemsOf(nodeAt(rule, 'apiGroups')).map(textOf);
    const resources = itemsOf(nodeAt(rule, 'resources')).map((resource) => textOf(resource).split('/')[0] as string);
    const mayMean: Reference['mayMean'] = ({ group, kind }) =>
      (groups.length === 0 || groups.includes(group) || groups.includes('*')) &&
      (resources.length === 0 || resources.some((resource) => resource === '*' || isResourceOf(resource, kind)));
    return names.flatMap((name, at): Reference[] =>
      name.kind === 'scalar'
        ? [{ name: wholeValue(name, ['rules', index, 'resourceNames', at]), mayMean, needs: 'reference-kinds' }]
        : [],
    );
  });
}
