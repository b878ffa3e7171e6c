import { remembered } from '../../collections/groups.js';
import type { MapNode, Node } from '../../yaml/tree.js';
import type { NodePath } from '../../yaml/walk.js';
import { splitPath } from '../fields/split-path.js';

/** A value that a path ends at. */
export interface Match {
  readonly node: Node;
  readonly path: NodePath;
  /** The map that has the path's last key, and how many steps of `path` lead to it. */
  readonly parent: MapNode;
  readonly parentDepth: number;
}

/** The paths of many rows as a tree, so that one walk through an object serves them all. Each path carries a value. */
export class RowPaths<T> {
  readonly #ends: T[] = [];
  readonly #byKey = new Map<string, RowPaths<T>>();
  #byEnding: Map<string, RowPaths<T>> | undefined;
  #atAnyDepth: RowPaths<T> | undefined;

  add(path: string, value: T): this {
    this.#add(splitPath(path, '/'), value);
    return this;
  }

  /** Visits what the paths lead to, below a map that lies at `start`. A value of another shape is passed over. */
  each(root: MapNode, start: NodePath, found: (match: Match, value: T) => void): void {
    const path = [...start];
    const visit = (paths: RowPaths<T>, node: Node, parent: MapNode, parentDepth: number, isSkipping: boolean): void => {
      if (node.kind === 'list') {
        for (const [index, item] of node.items.entries()) {
          path.push(index);
          visit(paths, item, parent, parentDepth, isSkipping);
          path.pop();
        }
        return;
      }
      if (node.kind === 'scalar' && isSkipping) return;
      for (const value of paths.#ends) found({ node, path: [...path], parent, parentDepth }, value);
      if (node.kind === 'scalar') return;
      if (paths.#atAnyDepth && !isSkipping) visit(paths.#atAnyDepth, node, parent, parentDepth, true);
      const depth = path.length;
      for (let index = 0; index < node.keys.length; index++) {
        const [key, child] = [node.keys[index] as string, node.values[index] as Node];
        const next = paths.#byKey.get(key);
        if (!next && !isSkipping && !paths.#byEnding) continue;
        path.push(key);
        if (next) visit(next, child, node, depth, false);
        for (const [ending, below] of paths.#byEnding ?? [])
          if (key.endsWith(ending)) visit(below, child, node, depth, false);
        if (isSkipping) visit(paths, child, node, depth, true);
        path.pop();
      }
    };
    visit(this, root, root, start.length, false);
  }

  #add([step, ...rest]: readonly string[], value: T): void {
    if (step === undefined) this.#ends.push(value);
    else for (const choice of step.split('|')) this.#below(choice).#add(rest, value);
  }

  #below(step: string): RowPaths<T> {
    if (step === '**') {
      this.#atAnyDepth ??= new RowPaths();
      return this.#atAnyDepth;
    }
    if (!step.startsWith('*')) return remembered(this.#byKey, step, () => new RowPaths<T>());
    this.#byEnding ??= new Map();
    return remembered(this.#byEnding, step.slice(1), () => new RowPaths<T>());
  }
}

/** The same for a single path. */
export function eachMatch(root: MapNode, start: NodePath, path: string, found: (match: Match) => void): void {
  new RowPaths<undefined>().add(path, undefined).each(root, start, found);
}
