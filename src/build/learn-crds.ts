import { KustardError, unlessRefused } from '../yaml/error.js';
import { textOf } from '../yaml/tree.js';
import { objectsIn } from './objects.js';
import type { OpenFile } from './read-file.js';
import type { Survey } from './survey.js';

function passOver(error: unknown): undefined {
  if (!(error instanceof KustardError)) throw error;
  return undefined;
}

/**
 * Tells the catalog of every CRD in a build's files, so that `crd-aware` does not depend on the order of entries.
 * It stops at anything that fails to load, which gives its error when its turn comes.
 */
export async function learnCrds(top: Survey): Promise<void> {
  const surveys = [top];
  const files = new Set<OpenFile>();
  for (const { resources, components } of surveys) {
    for (const { target } of [...resources, ...components]) {
      const found = await target.catch(passOver);
      if (!found) return;
      if ('scope' in found) surveys.push(found);
      else files.add(found);
    }
  }
  if (!surveys.some(({ scope }) => scope.settings['crd-aware'])) return;
  unlessRefused(() => {
    for (const doc of [...files].flatMap((file) => objectsIn(file.documents(), true))) {
      if (textOf(doc.get('kind')) === 'CustomResourceDefinition') top.scope.build.catalog.addCrd(doc);
    }
  });
}
