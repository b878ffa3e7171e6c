import { KustardError } from '../../diagnostics/error.js';
import {
  type FieldConfig,
  makeConfig,
  type NameReference,
  type SpecList,
} from '../../kubernetes/fields/field-config.js';
import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { field } from '../kustomization/field-names.js';

const EXTENSIONS: Partial<Record<SpecList, string>> = {
  commonAnnotations: 'x-kubernetes-annotation',
  commonLabels: 'x-kubernetes-label-selector',
  namePrefix: 'x-kubernetes-identity',
};

const MOST_PROPERTIES = 100_000;

function propertiesOf(definitions: MapNode, type: string): [string, Node][] {
  const properties = field(field(definitions.get(type), 'schema'), 'properties');
  return properties?.kind === 'map' ? properties.entries() : [];
}

/** Reads a file of `crds`: OpenAPI definitions by Go type name, whose extensions mark fields. */
export function configFromDefinitions(definitions: Node): FieldConfig {
  const wrong =
    definitions.kind === 'map'
      ? definitions.values.find((value) => value.kind !== 'map' && textOf(value))
      : definitions;
  if (wrong || definitions.kind !== 'map') {
    const hint = 'A CustomResourceDefinition belongs under resources; crd-aware reads its list keys from there.';
    throw new KustardError('a file of crds must map type names to OpenAPI definitions', wrong, hint);
  }
  const marked: { readonly spec: FieldSpec; readonly property: Node }[] = [];
  const collect = (kind: string, types: readonly string[], path: string): void => {
    for (const [name, property] of propertiesOf(definitions, types.at(-1) as string)) {
      if (marked.push({ spec: fieldSpec({ kind }, path + name), property }) > MOST_PROPERTIES) {
        throw new KustardError('the definitions have too many fields', property);
      }
      const inner = textOf(nodeAt(property, '$ref'));
      if (inner && !types.includes(inner) && types.length < 100) collect(kind, [...types, inner], `${path}${name}/`);
    }
  };
  for (const type of definitions.keys) {
    const names = propertiesOf(definitions, type).map(([name]) => name);
    if (['apiVersion', 'kind', 'metadata'].every((name) => names.includes(name)))
      collect(type.split('.').at(-1) as string, [type], '');
  }

  const references = marked.flatMap(({ spec, property }): NameReference[] => {
    const [version, kind, nameKey] = ['api-version', 'kind', 'name-key'].map((part) =>
      nodeAt(property, `x-kubernetes-object-ref-${part}`),
    );
    if (!version || !kind) return [];
    const referrers = [fieldSpec(spec, `${spec.path}/${textOf(nameKey) || 'name'}`)];
    return [{ group: '', version: textOf(version), kind: textOf(kind), referrers }];
  });
  const specsOf = (list: SpecList): FieldSpec[] => {
    const extension = EXTENSIONS[list];
    return extension
      ? marked.filter(({ property }) => nodeAt(property, extension)?.kind === 'scalar').map(({ spec }) => spec)
      : [];
  };
  return makeConfig(specsOf, references);
}
