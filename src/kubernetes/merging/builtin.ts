import { remembered } from '../../collections/groups.js';
import type { Shape } from './shape.js';
import { type FieldEntry, KUSTOMIZE_TABLE, NEWER_TABLE, type PatchStrategy } from './tables.js';

/**
 * Which lists merge: those that kustomize knows, all that Kubernetes has today, or none, as below a type that
 * kustomize has never heard of.
 */
type Merging = 'as kustomize' | 'all' | 'none';

const SHAPES = new Map<string, Shape>();

export const NAMED_LIST: Shape = { field: () => undefined, mergeKeys: ['name'] };

/** kustomize's own type, which it knows beside Kubernetes' ones. */
const KUSTOMIZATION: Shape = {
  field: (name) => (name === 'configMapGenerator' || name === 'secretGenerator' ? NAMED_LIST : undefined),
};
const KUSTOMIZATION_TYPE = 'kustomize.config.k8s.io/v1beta1 Kustomization';

function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

function strategyOf(entry: FieldEntry | undefined): PatchStrategy | undefined {
  return typeof entry === 'string' ? { of: entry } : entry;
}

function fieldShape(old: PatchStrategy | undefined, newer: PatchStrategy | undefined, above: Merging): Shape {
  const merging = above === 'as kustomize' && !old ? 'none' : above;
  const inner = (): Shape | undefined => definitionShape(newer?.of ?? old?.of ?? '', merging);
  const map: Shape = { field: (name) => inner()?.field(name), retainKeys: newer?.retainKeys };
  const keys = old?.keys ?? newer?.keys;
  if (!keys) return newer?.retainKeys ? map : (inner() ?? map);
  if (merging === 'none') return { field: () => undefined, newerMergeKeys: keys };
  const items = newer?.retainKeys ? map : inner();
  return { field: () => undefined, mergeKeys: keys, items: () => items };
}

function definitionShape(name: string, merging: Merging): Shape | undefined {
  const [old, newer] = [own(KUSTOMIZE_TABLE.definitions, name), own(NEWER_TABLE.definitions, name)];
  if (!old && !newer) return undefined;
  return remembered(SHAPES, `${merging} ${name}`, () => {
    let fields: Map<string, Shape> | undefined;
    const shapeOf = (key: string): Shape => fieldShape(strategyOf(old?.[key]), strategyOf(newer?.[key]), merging);
    return {
      field(key) {
        fields ??= new Map(Object.keys({ ...old, ...newer }).map((one) => [one, shapeOf(one)]));
        return fields.get(key);
      },
    };
  });
}

/** A definition by its OpenAPI name, such as `io.k8s.api.core.v1.PodSpec`. */
export function builtinDefinition(name: string, newerKeys = false): Shape | undefined {
  return definitionShape(name, newerKeys ? 'all' : 'as kustomize');
}

export function builtinShape(type: string, newerKeys = false): Shape | undefined {
  if (type === KUSTOMIZATION_TYPE) return KUSTOMIZATION;
  const old = own(KUSTOMIZE_TABLE.types, type);
  if (old) return builtinDefinition(old, newerKeys);
  return definitionShape(own(NEWER_TABLE.types, type) ?? '', newerKeys ? 'all' : 'none');
}

export function kustomizeKnows(type: string): boolean {
  return type === KUSTOMIZATION_TYPE || Object.hasOwn(KUSTOMIZE_TABLE.types, type);
}
