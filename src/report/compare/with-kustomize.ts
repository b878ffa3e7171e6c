import { secretTexts } from '../../resource/secrecy.js';
import { type AppDiff, noDifferences } from '../model.js';
import { AS_KUSTOMIZE, type Builder, blameFixes } from './blame.js';
import { type DescribeOptions, describe } from './describe.js';
import { type Difference, differences, rehashTest, without } from './differences.js';
import { withoutRandom } from './random.js';
import { errorText, placeholderNotes, remarkOf, type Side } from './side.js';

export interface SwitchOptions extends Pick<DescribeOptions, 'time' | 'destination'> {
  readonly build: Builder;
  /** Runs the user's own kustomize. Without it, the other side is kustard with its fixes off. */
  readonly program?: (() => Promise<Side>) | undefined;
  /** Whether a chart or a function may have run. */
  readonly mayVary: boolean;
}

const NOT_COMPARED = 'diff decrypts nothing, so secret values and hashes were not compared with those of kustomize';

/** What changes when an app moves from kustomize to kustard, and which fix causes each change. */
export async function compareWithKustomize(name: string, ours: Side, options: SwitchOptions): Promise<AppDiff> {
  const { build, program, mayVary, time, destination } = options;
  const other = program ?? ((): Promise<Side> => build(AS_KUSTOMIZE));
  const theirs = await other();
  const app = { ...noDifferences(name), error: errorText(ours), errorBefore: errorText(theirs) };
  if (ours.error || theirs.error) return app;

  const lacksSecrets = program && placeholderNotes(ours).length > 0;
  const all = differences(theirs.objects, ours.objects, time);
  const repeat = async (): Promise<[Side, Side]> => [await other(), await build({})];
  const { steady, random } = await withoutRandom(
    lacksSecrets ? withoutSecrets(all) : all,
    theirs,
    ours,
    mayVary ? repeat : undefined,
  );
  const blame = steady.length ? await blameFixes(build, theirs, ours, steady) : undefined;
  // kustomize does not say where it copied a secret, so its values are searched for those that either side knows.
  const secrets = program && blame && secretTexts([...ours.objects, ...theirs.objects].map(({ doc }) => doc));
  return {
    ...app,
    objects: describe(steady, { time, blame, destination, secrets }),
    // The program's own objects show whether it really departs.
    kept: program && !steady.length ? [] : ours.warnings.filter(({ code }) => code === 'kept').map(remarkOf),
    random,
    notes: lacksSecrets ? [NOT_COMPARED] : placeholderNotes(ours),
  };
}

function withoutSecrets(found: readonly Difference[]): Difference[] {
  const isRehash = rehashTest(found);
  return without(found, (_, change) => {
    if (!change?.before || change.after?.kind !== 'scalar') return false;
    return change.after.secret !== undefined || isRehash(change);
  });
}
