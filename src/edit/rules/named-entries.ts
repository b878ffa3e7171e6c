/** `images` and `replicas`, which kustomize keeps with one entry for each name, sorted by name. */
import { compareText } from '../../collections/compare-text.js';
import type { Node } from '../../yaml/tree.js';
import { textField } from './fields.js';

/** Past this, comparing each pair takes too long, and the list is sorted unseen. */
const MOST_COMPARED = 300;

/** Of several entries with one name, the first stays. */
export function entriesByName(entries: readonly Node[]): Map<string, Node> {
  const byName = new Map<string, Node>();
  for (const entry of entries) {
    const name = textField(entry, 'name');
    if (!byName.has(name)) byName.set(name, entry);
  }
  return byName;
}

/** The entries in their own order, unless kustomize's sorting would swap two that can act on the same thing. */
export function inWorkingOrder(entries: ReadonlyMap<string, Node>, reaches: (a: Node, b: Node) => boolean): Node[] {
  const named = [...entries];
  const orderMatters =
    named.length > MOST_COMPARED ||
    named.some(([name, entry], index) =>
      named
        .slice(index + 1)
        .some(
          ([laterName, later]) => compareText(name, laterName) > 0 && (reaches(entry, later) || reaches(later, entry)),
        ),
    );
  return (orderMatters ? named.sort(([a], [b]) => compareText(a, b)) : named).map(([, entry]) => entry);
}
