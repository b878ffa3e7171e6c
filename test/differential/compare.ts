import { KustardError } from '../../src/diagnostics/error.js';
import { build } from '../../src/engine/build.js';
import type { FileTree } from '../../src/engine/interfaces/files.js';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { writeDocuments } from '../../src/yaml/write.js';
import { staleProbe } from './generate/tracking.js';
import { type Answer, kustomizeFiles } from './oracle.js';
import { firstDifference, readBack } from './read-back.js';
import { TOP } from './tree.js';

/**
 * - `same`, `both refuse`: the two agree.
 * - `kept`: they differ, and kustard warned that it keeps what kustomize loses.
 * - `lenient`: only kustard builds the tree.
 * - The others are faults.
 */
export type Verdict = 'same' | 'both refuse' | 'kept' | 'lenient' | 'differs' | 'refused' | 'crashed' | 'stale name';

export interface Outcome {
  readonly verdict: Verdict;
  readonly detail: string;
}

export const isFault = ({ verdict }: Outcome) => ['differs', 'refused', 'crashed', 'stale name'].includes(verdict);

export async function kustard(files: FileTree, path: string, compat: boolean) {
  try {
    const { objects, warnings } = await build({ files, path, settings: { compat } });
    return { text: writeDocuments(objects.map(({ doc }) => doc)), warnings };
  } catch (error) {
    if (error instanceof KustardError) return { error: error.reason };
    throw error;
  }
}

export function judge(theirs: Answer, ours: Awaited<ReturnType<typeof kustard>>): Outcome {
  if (!theirs.objects) return { verdict: ours.error ? 'both refuse' : 'lenient', detail: theirs.error };
  if (ours.error) return { verdict: 'refused', detail: ours.error };
  const difference = firstDifference(theirs.objects, readBack(ours.text));
  if (!difference) return { verdict: 'same', detail: '' };
  const kept = ours.warnings.find(({ code }) => code === 'kept');
  return kept ? { verdict: 'kept', detail: kept.message } : { verdict: 'differs', detail: difference };
}

/** Compares `compat` with kustomize, and checks the tracked names under the default settings. */
export async function compare(files: Record<string, string>, cache?: string): Promise<Outcome> {
  const theirs = await kustomizeFiles(files, cache);
  try {
    const tree = memoryTree(files);
    const { text } = await kustard(tree, TOP, false);
    const stale = text?.includes('Probe') && staleProbe(readBack(text));
    return stale ? { verdict: 'stale name', detail: stale } : judge(theirs, await kustard(tree, TOP, true));
  } catch (error) {
    return { verdict: 'crashed', detail: String(error.stack) };
  }
}
