import { REPAIRS, type Repair } from '../../settings/repairs.js';
import type { AppSettings } from '../../settings/table.js';
import type { Fix } from '../model.js';
import { agreement, type Difference, type Question, without } from './differences.js';
import type { Side } from './side.js';

/** Builds the app with these settings on top of its own. */
export type Builder = (settings: Partial<AppSettings>) => Promise<Side>;

/** The value of each setting with which kustard does what kustomize does. */
const SWITCHED_OFF = { 'name-tracking': 'off', 'env-files': 'literal', 'crd-aware': false, substitute: false } as const;

/** kustomize ignores annotations, so these override them. */
export const AS_KUSTOMIZE: Partial<AppSettings> = { ...SWITCHED_OFF, compat: true, strict: false, repair: [] };

interface Trial {
  readonly fix: Fix;
  readonly fails: boolean;
  readonly likeTheirs: Question<boolean>;
  readonly likeOurs: Question<boolean>;
}

/**
 * Finds the settings and repairs behind each difference, by building again. A setting is behind it if it comes out
 * otherwise with that setting alone switched off. No setting switches off one repair, so each is tried alone instead.
 */
export async function blameFixes(
  build: Builder,
  theirs: Side,
  ours: Side,
  found: readonly Difference[],
): Promise<Question<Fix[]>> {
  const sides = { before: theirs.objects, after: ours.objects };
  const trial = async (fix: Fix, settings: Partial<AppSettings>): Promise<Trial> => {
    const { objects, error } = await build({ strict: false, ...settings });
    const { before, after } = agreement(objects, sides);
    return { fix, fails: error !== undefined, likeTheirs: before, likeOurs: after };
  };
  const settings: Trial[] = [];
  for (const [name, off] of Object.entries(SWITCHED_OFF)) settings.push(await trial(name as Fix, { [name]: off }));
  const compat = await trial('compat', AS_KUSTOMIZE);
  const noneNamed = await trial('compat', { repair: [] });
  const needsNoName: Question<boolean> = (...asked) => !noneNamed.fails && noneNamed.likeOurs(...asked);
  const namesAny = without(found, needsNoName).length > 0;
  const repairs: Trial[] = [];
  for (const [name, { on }] of Object.entries(REPAIRS)) {
    if (on === 'by default' || (on === 'when named' && namesAny))
      repairs.push(await trial(name as Repair, { ...AS_KUSTOMIZE, repair: [name] }));
  }

  const repairsBehind: Question<Trial[]> = (...asked) => {
    if (compat.fails || !compat.likeTheirs(...asked)) return [];
    const mayBeOn = ({ fix }: Trial): boolean => REPAIRS[fix as Repair].on === 'by default' || !needsNoName(...asked);
    const acting = repairs.filter((repair) => !repair.fails && !repair.likeTheirs(...asked) && mayBeOn(repair));
    const enough = acting.filter(({ likeOurs }) => likeOurs(...asked));
    return enough.length ? enough : acting;
  };
  return (...asked) => {
    const behind = [
      ...settings.filter(({ fails, likeOurs }) => !fails && !likeOurs(...asked)),
      ...repairsBehind(...asked),
    ];
    if (behind.length) return behind.map(({ fix }) => fix);
    // Another program may differ even from `compat`, and then no fix is to blame.
    if (!compat.fails && compat.likeOurs(...asked)) return [];
    const needed = settings.filter(({ fails }) => fails);
    return needed.length ? needed.map(({ fix }) => fix) : ['compat'];
  };
}
