import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { fitsGvk, type Gvk, sameGvk } from '../identity.js';
import { gvkComparer, LEGACY_ORDER } from '../order.js';
import type { FieldSpec } from './field-spec.js';

export const SPEC_LISTS = [
  'namePrefix',
  'nameSuffix',
  'namespace',
  'commonLabels',
  'labels',
  'templateLabels',
  'commonAnnotations',
  'varReference',
  'images',
  'replicas',
] as const;

export type SpecList = (typeof SPEC_LISTS)[number];

/** The fields that hold the name of an object of some kind. */
export interface NameReference extends Gvk {
  readonly referrers: readonly FieldSpec[];
}

/** Which fields each step works on. It grows with each `configurations` and `crds` file, from bases upwards. */
export type FieldConfig = Readonly<Record<SpecList, readonly FieldSpec[]>> & {
  readonly nameReference: readonly NameReference[];
};

const compareGvk = gvkComparer(LEGACY_ORDER);

export function makeConfig(
  specsOf: (list: SpecList) => readonly FieldSpec[],
  nameReference: readonly NameReference[],
): FieldConfig {
  const lists = Object.fromEntries(SPEC_LISTS.map((list) => [list, specsOf(list).toSorted(compareGvk)]));
  return { ...(lists as Record<SpecList, FieldSpec[]>), nameReference: nameReference.toSorted(compareGvk) };
}

export const EMPTY_CONFIG = makeConfig(() => [], []);

/** As in kustomize, a new spec is left out when the list has its path for the same kinds or for some of them. */
export function mergeSpecs(specs: readonly FieldSpec[], more: readonly FieldSpec[], place: Place): FieldSpec[] {
  const merged = [...specs];
  for (const spec of more) {
    const known = merged.find((other) => other.path === spec.path && fitsGvk(other, spec));
    if (!known) merged.push(spec);
    else if (known.create !== spec.create) {
      throw new KustardError(`two field specs for ${spec.path} disagree about create`, place);
    }
  }
  return merged;
}

const merges = new WeakMap<FieldConfig, WeakMap<FieldConfig, FieldConfig>>();

export function mergeConfigs(config: FieldConfig, more: FieldConfig, place: Place): FieldConfig {
  if (config === more || more === EMPTY_CONFIG) return config;
  const known = remembered(merges, config, () => new WeakMap());
  return remembered(known, more, () => {
    const references = [...config.nameReference];
    for (const reference of more.nameReference) {
      const index = references.findIndex((other) => sameGvk(other, reference));
      const referrers = references[index]?.referrers;
      if (referrers) references[index] = { ...reference, referrers: mergeSpecs(referrers, reference.referrers, place) };
      else references.push(reference);
    }
    const merged = makeConfig((list) => mergeSpecs(config[list], more[list], place), references);
    // Nearly every merge changes nothing, and then the next one costs nothing.
    return [config, more].find((other) => isSameConfig(other, merged)) ?? merged;
  });
}

function isSameConfig(a: FieldConfig, b: FieldConfig): boolean {
  const same = <T>(x: readonly T[], y: readonly T[], test: (p: T, q: T) => boolean = Object.is): boolean =>
    x.length === y.length && x.every((item, index) => test(item, y[index] as T));
  return (
    SPEC_LISTS.every((list) => same(a[list], b[list])) &&
    same(a.nameReference, b.nameReference, (p, q) => sameGvk(p, q) && same(p.referrers, q.referrers))
  );
}
