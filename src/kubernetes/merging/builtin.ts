import { remembered } from '../../collections/groups.js';
import table from './kubernetes.generated.json' with { type: 'json' };
import type { Shape } from './shape.js';

/** A field is another definition, or a merged list with its keys and its items' definition. */
export type FieldEntry = string | { readonly keys: readonly string[]; readonly of?: string };

export interface SchemaTable {
  readonly source: string;
  readonly clusterScoped: readonly string[];
  readonly types: Readonly<Record<string, string>>;
  readonly definitions: Readonly<Record<string, Readonly<Record<string, FieldEntry>>>>;
}

const KUBERNETES: SchemaTable = table;
const CLUSTER_SCOPED = new Set(KUBERNETES.clusterScoped);
const DEFINITIONS = new Map<string, Shape>();
const NAMED_LIST = { keys: ['name'] };

/** kustomize's own type, which it knows beside Kubernetes' ones. */
const KUSTOMIZATION = shapeOf({ configMapGenerator: NAMED_LIST, secretGenerator: NAMED_LIST });

/** How the lists of the custom resources that `crd-aware` knows merge, by group and kind. */
const CUSTOM: Readonly<Record<string, Shape | undefined>> = {
  'argoproj.io Rollout': builtinShape('apps/v1 Deployment'),
  'gateway.networking.k8s.io Gateway': withSpec({ listeners: NAMED_LIST }),
  'keda.sh ScaledJob': withSpec({ jobTargetRef: 'io.k8s.api.batch.v1.JobSpec' }),
};

function withSpec(fields: Readonly<Record<string, FieldEntry>>): Shape {
  const spec = shapeOf(fields);
  return { field: (name) => (name === 'spec' ? spec : undefined) };
}

function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

function shapeOf(fields: Readonly<Record<string, FieldEntry>>): Shape {
  let shapes: Map<string, Shape | undefined> | undefined;
  return {
    field(name) {
      shapes ??= new Map(Object.entries(fields).map(([key, entry]) => [key, entryShape(entry)]));
      return shapes.get(name);
    },
  };
}

function entryShape(entry: FieldEntry): Shape | undefined {
  if (typeof entry === 'string') return builtinDefinition(entry);
  const items = builtinDefinition(entry.of ?? '');
  return { field: () => undefined, mergeKeys: entry.keys, items: () => items };
}

/** A definition by its OpenAPI name, such as `io.k8s.api.core.v1.PodSpec`. */
export function builtinDefinition(name: string): Shape | undefined {
  const fields = own(KUBERNETES.definitions, name);
  return fields && remembered(DEFINITIONS, name, () => shapeOf(fields));
}

export function builtinShape(type: string): Shape | undefined {
  if (type === 'kustomize.config.k8s.io/v1beta1 Kustomization') return KUSTOMIZATION;
  return builtinDefinition(own(KUBERNETES.types, type) ?? '');
}

export function wellKnownShape(type: string): Shape | undefined {
  return own(CUSTOM, type.replace(/\/\S*/, ''));
}

export function isBuiltinClusterScoped(type: string): boolean {
  return CLUSTER_SCOPED.has(type);
}
