import { Documents, entriesOf, isMap, type Tree } from './tree.js';

type Path = (string | number)[];

function childrenOf(value): [string | number, unknown][] {
  if (value instanceof Documents) return [...value.documents.entries()];
  return Array.isArray(value) ? [...value.entries()] : isMap(value) ? entriesOf(value) : [];
}

function without(value, [key, ...rest]: Path) {
  if (value instanceof Documents) return new Documents(without(value.documents, [key, ...rest]), value.format);
  if (rest.length > 0)
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: without(value[key], rest) });
  return Array.isArray(value)
    ? value.toSpliced(key as number, 1)
    : Object.fromEntries(entriesOf(value).filter(([other]) => other !== key));
}

/** The paths of one length, last first, so that removing one leaves the others right. */
function pathsAt(value, depth: number): Path[] {
  if (depth === 0) return [[]];
  return childrenOf(value)
    .reverse()
    .flatMap(([key, child]) => pathsAt(child, depth - 1).map((path) => [key, ...path]));
}

/** Removes files, entries and fields, large ones first, for as long as the tree still fails. */
export async function shrink(tree: Tree, stillFails: (tree: Tree) => Promise<boolean>): Promise<Tree> {
  let smallest = tree;
  for (let before: Tree | undefined; before !== smallest; ) {
    before = smallest;
    for (let depth = 1; pathsAt(smallest, depth).length > 0; depth++) {
      for (const path of pathsAt(smallest, depth)) {
        if (path.at(-1) === 'apiVersion') continue;
        const smaller = without(smallest, path);
        if (await stillFails(smaller)) smallest = smaller;
      }
    }
  }
  return smallest;
}
