import { KustardError, unlessRefused } from '../../diagnostics/error.js';
import { textOf } from '../../yaml/tree.js';
import { objectsIn } from '../load/objects.js';
import type { OpenFile } from '../load/read-file.js';
import type { Includes } from './includes.js';

function passOver(error: unknown): undefined {
  if (!(error instanceof KustardError)) throw error;
  return undefined;
}

/**
 * Tells the catalog of every CRD in a build's files, so that `crd-aware` does not depend on the order of entries.
 * It stops at anything that fails to load, which gives its error when its turn comes.
 */
export function learnCrds(includes: Includes): Promise<void> {
  let top = includes;
  while (top.includer) top = top.includer;
  return top.scope.build.once(learnCrds, top, () => learnBelow(top));
}

async function learnBelow(top: Includes): Promise<void> {
  const trees = [top];
  const files = new Set<OpenFile>();
  for (const { resources, components } of trees) {
    for (const { target } of [...resources, ...components]) {
      const found = await target.catch(passOver);
      if (!found) return;
      if ('scope' in found) trees.push(found);
      else files.add(found);
    }
  }
  unlessRefused(() => {
    for (const doc of [...files].flatMap((file) => objectsIn(file.documents('objects'), top.scope.settings))) {
      if (textOf(doc.get('kind')) === 'CustomResourceDefinition') top.scope.build.catalog.addCrd(doc);
    }
  });
}
