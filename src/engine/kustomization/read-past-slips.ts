import { KustardError } from '../../diagnostics/error.js';
import { readDocuments } from '../../yaml/read.js';
import type { Node } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { type OpenFile, readOptions } from '../load/read-file.js';

/**
 * A file of configuration as kustomize reads it, with the slips that it passes over, such as a repeated field. Whether
 * those are refused depends on `compat`, which the file itself may set.
 */
export function readPastSlips(
  build: BuildContext,
  file: OpenFile,
): { documents: readonly Node[]; slips: KustardError[] } {
  const slips: KustardError[] = [];
  try {
    return { documents: file.documents('configuration'), slips };
  } catch (error) {
    if (!(error instanceof KustardError) || error.limit) throw error;
    const documents = readDocuments(file.source(), { ...readOptions(build), onSkipped: (slip) => slips.push(slip) });
    return { documents, slips };
  }
}
