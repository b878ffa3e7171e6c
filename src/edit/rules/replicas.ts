import { KustardError } from '../../diagnostics/error.js';
import { type MapNode, mapNode, type Node, type Scalar, scalarNode, stringNode } from '../../yaml/tree.js';
import { listField, textField, withField, withListField } from './fields.js';
import { entriesByName, inWorkingOrder } from './named-entries.js';

/** `set replicas`: each count replaces the entry of its name. */
export function setReplicas(kustomization: MapNode, counts: ReadonlyMap<string, Scalar>): MapNode {
  const entries = entriesByName(listField(kustomization, 'replicas'));
  for (const [name, given] of counts) {
    if (!/^[+-]?\d{1,15}$/.test(given.text))
      throw new KustardError(`the count of ${name} must be a whole number`, given);
    const count = scalarNode({ text: String(Number(given.text)), type: 'int', place: given });
    // A count from the command line has no place of its own, and goes into the entry that is there.
    const old = given.source ? undefined : entries.get(name);
    const entry = old?.kind === 'map' ? old : mapNode([['name', stringNode(name, given)]], given);
    entries.set(name, withField(entry, 'count', count));
  }
  return withListField(kustomization, 'replicas', inWorkingOrder(entries, mayBeRenamedFrom));
}

/** An entry also finds a workload by the name that it had before a prefix or a suffix. */
function mayBeRenamedFrom(later: Node, earlier: Node): boolean {
  return textField(later, 'name').includes(textField(earlier, 'name'));
}
