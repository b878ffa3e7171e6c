import { remembered } from '../../collections/groups.js';
import { type FieldConfig, makeConfig } from './field-config.js';
import type { FieldSpec } from './field-spec.js';
import { gvk } from './table.js';

const ROLLOUT = 'argoproj.io:Rollout';

function alsoForRollouts(list: readonly FieldSpec[]): FieldSpec[] {
  const own = new Set(list.filter(({ kind }) => kind === 'Rollout').map(({ path }) => path));
  const copies = list
    .filter(({ kind, path }) => kind === 'Deployment' && !own.has(path))
    .map((spec) => {
      // A Rollout with a workloadRef has no template or selector, and must not get half of one.
      const part = /^spec\/(template|selector)\//.exec(spec.path)?.[1];
      return { ...spec, ...gvk(ROLLOUT), onlyWith: part ? ['spec', part] : undefined };
    });
  return [...list, ...copies];
}

const extended = new WeakMap<FieldConfig, FieldConfig>();

/** The configuration with an Argo Rollout treated as a Deployment. */
export function withRollouts(config: FieldConfig): FieldConfig {
  return remembered(extended, config, () =>
    makeConfig(
      (list) => alsoForRollouts(config[list]),
      config.nameReference.map((reference) => ({ ...reference, referrers: alsoForRollouts(reference.referrers) })),
    ),
  );
}
