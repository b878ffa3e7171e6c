import { KustardError } from '../../src/diagnostics/error.js';
import { build } from '../../src/engine/build.js';
import type { FileTree } from '../../src/engine/interfaces/files.js';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { writeDocuments } from '../../src/yaml/write.js';
import { danglingReference } from './dangling.js';
import { withoutLocalCopy } from './generate/local-copy.js';
import { staleProbe } from './generate/tracking.js';
import { type Answer, kustomizeFiles } from './oracle.js';
import { type Difference, differences, readBack, showDifference, withoutHashes } from './read-back.js';
import { TOP } from './tree.js';

/**
 * - `same`, `both refuse`: the two agree.
 * - `kept`: they differ, but only in fields where kustard warned that it keeps what kustomize loses, or in copies of those.
 * - `stricter`: kustard refuses a replacement by which kustomize loses data, as docs/differences.md says.
 * - `lenient`: only kustard builds the tree.
 * - The others are faults.
 */
const FAULTS = ['differs', 'refused', 'crashed', 'stale name', 'dangles'] as const;
export type Verdict = 'same' | 'both refuse' | 'kept' | 'stricter' | 'lenient' | (typeof FAULTS)[number];

/** A path that goes on after a filter without a key, and text after the end of embedded JSON. */
const REFUSED_ON_PURPOSE = /^cannot write (\S*\[=[^\]]*\]\.\S+ in |.*more text after the end of the document$)/;

export interface Outcome {
  readonly verdict: Verdict;
  readonly detail: string;
}

export const isFault = ({ verdict }: Outcome) => FAULTS.some((fault) => fault === verdict);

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
  if (ours.error) return { verdict: REFUSED_ON_PURPOSE.test(ours.error) ? 'stricter' : 'refused', detail: ours.error };
  const objects = readBack(ours.text);
  const [first] = differences(theirs.objects, objects);
  if (!first) return { verdict: 'same', detail: '' };
  const kept = ours.warnings.filter(({ code }) => code === 'kept');
  const excuse = (difference: Difference) => kept.find(({ field }) => field && touches(difference, field));
  // Kept data changes its object's hash, and so every reference to it.
  const beyondHashes = differences(withoutHashes(theirs.objects), withoutHashes(objects));
  const inData = beyondHashes.some(({ path }) => /^(ConfigMap|Secret)$/.test(objects[path[0]]?.kind));
  const all = inData ? beyondHashes : differences(theirs.objects, objects);
  const isCopyOfKept = ({ wanted, got }: Difference) =>
    wanted && got && all.some((other) => other.wanted === wanted && other.got === got && excuse(other));
  const unexcused = all.find((one) => !excuse(one) && !isCopyOfKept(one));
  if (unexcused) return { verdict: 'differs', detail: showDifference(unexcused) };
  return { verdict: 'kept', detail: all.map(excuse).find(Boolean)?.message ?? '' };
}

/** Whether a difference lies in a field, or is a map above it that only one side has. */
function touches({ path, wanted, got }: Difference, field: string): boolean {
  const holds = (value) => JSON.stringify(value)?.includes(`${JSON.stringify(field)}:`);
  return path.includes(field) || (path.length > 1 && (!wanted || !got) && holds(wanted ?? got));
}

/** Compares `compat` with kustomize, and checks tracked names and references under the default settings. */
export async function compare(files: Record<string, string>, cache?: string): Promise<Outcome> {
  const theirs = await kustomizeFiles(files, cache);
  try {
    const tree = memoryTree(files);
    const outcome = judge(theirs, await kustard(tree, TOP, true));
    const { text } = await kustard(tree, TOP, false);
    if (isFault(outcome) || text === undefined) return outcome;
    const objects = readBack(text);
    const stale = staleProbe(objects);
    if (stale) return { verdict: 'stale name', detail: stale };
    // kustomize refuses a local copy beside a real object. What resolves without the copy must resolve with it.
    const plain = theirs.objects ? undefined : withoutLocalCopy(files);
    const model = plain ? await kustomizeFiles(plain.files, cache) : theirs;
    const dangling =
      outcome.verdict !== 'kept' && model.objects && danglingReference(model.objects, objects, plain?.name);
    return dangling ? { verdict: 'dangles', detail: dangling } : outcome;
  } catch (error) {
    return { verdict: 'crashed', detail: String(error.stack) };
  }
}
