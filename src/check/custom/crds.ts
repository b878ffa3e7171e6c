import { addTo, remembered } from '../../collections/groups.js';
import { unlessRefused } from '../../diagnostics/error.js';
import { splitApiVersion } from '../../kubernetes/identity.js';
import { sameValue } from '../../yaml/equal.js';
import { toValue } from '../../yaml/json.js';
import { itemsOf, type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { SCHEMA_PROPS } from '../builtin/rules/index.js';
import { checkStructure } from '../builtin/structure.js';
import { Field } from '../values/field.js';
import type { Schema } from './schema.js';

const spec = (crd: MapNode, ...keys: string[]): Node | undefined => nodeAt(crd, 'spec', ...keys);

export function isCrd(doc: Node): doc is MapNode {
  return (
    textOf(nodeAt(doc, 'kind')) === 'CustomResourceDefinition' &&
    textOf(nodeAt(doc, 'apiVersion')) === 'apiextensions.k8s.io/v1'
  );
}

/** The CustomResourceDefinitions among some objects. Different ones of one kind are all kept. */
export class Crds {
  readonly #byKind = new Map<string, MapNode[]>();
  readonly #kinds = new Map<string, string[]>();

  constructor(docs: readonly Node[]) {
    for (const crd of docs.filter(isCrd)) {
      const [group, kind] = [textOf(spec(crd, 'group')), textOf(spec(crd, 'names', 'kind'))];
      const known = this.#byKind.get(`${group} ${kind}`);
      if (!known) addTo(this.#kinds, group, kind);
      if (!known?.some((other) => sameValue(spec(other), spec(crd)))) addTo(this.#byKind, `${group} ${kind}`, crd);
    }
  }

  of(apiVersion: string, kind: string): readonly MapNode[] | undefined {
    return this.#byKind.get(`${splitApiVersion(apiVersion).group} ${kind}`);
  }

  kindsIn(apiVersion: string): readonly string[] {
    return this.#kinds.get(splitApiVersion(apiVersion).group) ?? [];
  }
}

export function isClusterScoped(crd: MapNode): boolean {
  return textOf(spec(crd, 'scope')) === 'Cluster';
}

/** The entries of `versions` that the server answers for, by name. */
export function servedVersions(crd: MapNode): Map<string, Node> {
  const served = itemsOf(spec(crd, 'versions')).filter((version) => /^true$/i.test(textOf(nodeAt(version, 'served'))));
  return new Map(served.map((version) => [textOf(nodeAt(version, 'name')), version]));
}

const schemas = new WeakMap<Node, Schema | false>();

/** A version's schema, unless it has none or its keywords have the wrong types. */
export function schemaOfVersion(version: Node): Schema | false {
  return remembered<Node, Schema | false>(schemas, version, () => {
    const node = nodeAt(version, 'schema', 'openAPIV3Schema');
    const field = new Field(node, { name: '', minor: Infinity, findings: [], notChecked: [] });
    checkStructure(field, SCHEMA_PROPS, 'lax');
    if (node?.kind !== 'map' || field.subject.findings.length > 0) return false;
    return (unlessRefused(() => toValue(node)) as Schema | undefined) ?? false;
  });
}
