import { remembered } from '../../collections/groups.js';
import type { MapNode, Node } from '../../yaml/tree.js';
import type { FieldPath } from '../fields/reference-row.js';
import { splitPath } from '../fields/split-path.js';

/** Exact keys and the endings of keys, or any depth. */
type Step = { readonly keys: readonly string[]; readonly endings: readonly string[] } | '**';

/** A value that a path ends at. */
export interface Match {
  readonly node: Node;
  readonly path: FieldPath;
  /** The map that has the path's last key, and how many steps of `path` lead to it. */
  readonly parent: MapNode;
  readonly parentDepth: number;
}

/** Only the tables' own paths get in here. */
const STEPS = new Map<string, readonly Step[]>();

function readStep(text: string): Step {
  if (text === '**') return text;
  const choices = text.split('|');
  return {
    keys: choices.filter((choice) => !choice.startsWith('*')),
    endings: choices.filter((choice) => choice.startsWith('*')).map((choice) => choice.slice(1)),
  };
}

/** Visits what a row's path leads to, below a map that lies at `start`. A value of another shape is passed over. */
export function eachMatch(root: MapNode, start: FieldPath, rowPath: string, found: (match: Match) => void): void {
  const steps = remembered(STEPS, rowPath, () => splitPath(rowPath, '/').map(readStep));
  const visit = (node: Node, index: number, path: FieldPath, parent: MapNode, parentDepth: number): void => {
    const step = steps[index];
    if (node.kind === 'list') {
      for (const [at, item] of node.items.entries()) visit(item, index, [...path, at], parent, parentDepth);
    } else if (!step) found({ node, path, parent, parentDepth });
    else if (node.kind === 'scalar') return;
    else if (step === '**') {
      visit(node, index + 1, path, parent, parentDepth);
      for (const [key, value] of node.entries()) {
        if (value.kind !== 'scalar') visit(value, index, [...path, key], node, path.length);
      }
    } else {
      const ending = (key: string): boolean => step.endings.some((end) => key.endsWith(end));
      for (const key of step.endings.length > 0 ? [...step.keys, ...node.keys.filter(ending)] : step.keys) {
        const value = node.get(key);
        if (value) visit(value, index + 1, [...path, key], node, path.length);
      }
    }
  };
  visit(root, 0, start, root, start.length);
}
