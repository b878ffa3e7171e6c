import { type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { isKnownClusterWide } from '../custom/projects.js';
import type { GroupKind } from '../fields/reference-row.js';
import { type Gvk, splitApiVersion, typeKey } from '../identity.js';
import { builtinShape, kustomizeKnows } from './builtin.js';
import { podTemplatesShape, projectShape } from './custom-shapes.js';
import { type CustomSchema, crdShapes } from './openapi.js';
import { isBuiltinClusterWide, isBuiltinGroup, isClusterScopedForKustomize } from './scopes.js';
import { either, type Shape } from './shape.js';

/** What a merge may know beyond what kustomize knows. */
export interface MergeKnowledge {
  readonly crdAware?: boolean;
  /** The merge keys that came after Kubernetes 1.21. */
  readonly newerKeys?: boolean;
  /** The object that is patched. A custom resource's pod templates are found in it. */
  readonly doc?: MapNode;
}

/** What one build knows about types: Kubernetes' own, an `openapi` file's on top, and its CRDs'. */
export class Catalog {
  custom: CustomSchema | undefined;
  #neededBuiltinSchema = false;
  /** The last answer for each kind, since each rename of each object asks again. */
  readonly #scopes = new Map<string, { apiVersion: string; type: string; isBuiltinCluster: boolean }>();
  readonly #unreadCrds: MapNode[] = [];
  readonly #crdShapes = new Map<string, Shape | undefined>();
  /** Whether each kind that a CRD declares is cluster-wide, by group and kind. */
  readonly #crdScopes = new Map<string, boolean>();

  /** Whether kustomize would have loaded its built-in schema by now: for a merge, or for a type that it does not know. */
  get neededBuiltinSchema(): boolean {
    return this.#neededBuiltinSchema;
  }

  noteObject(type: Gvk, doc: MapNode): void {
    this.#neededBuiltinSchema ||= !kustomizeKnows(typeKey(type));
    if (type.kind === 'CustomResourceDefinition') this.addCrd(doc);
  }

  noteMerge(): void {
    this.#neededBuiltinSchema = true;
  }

  /** What kustomize takes for cluster-wide, which decides an object's identity. */
  isClusterScoped(apiVersion: string, kind: string): boolean {
    let known = this.#scopes.get(kind);
    if (known?.apiVersion !== apiVersion) {
      const type = `${apiVersion} ${kind}`;
      known = { apiVersion, type, isBuiltinCluster: isClusterScopedForKustomize(type) };
      this.#scopes.set(kind, known);
    }
    return known.isBuiltinCluster || (this.custom?.clusterScoped.has(known.type) ?? false);
  }

  /** What is cluster-wide in a cluster of today, by Kubernetes' schema, a CRD of the build or a known project. */
  isClusterWide(type: GroupKind): boolean {
    if (isBuiltinGroup(type.group)) return isBuiltinClusterWide(type);
    return this.#crdScopes.get(`${type.group} ${type.kind}`) ?? isKnownClusterWide(type);
  }

  addCrd(crd: MapNode): void {
    const spec = (...keys: string[]): string => textOf(nodeAt(crd, 'spec', ...keys));
    if (spec('scope')) this.#crdScopes.set(`${spec('group')} ${spec('names', 'kind')}`, spec('scope') === 'Cluster');
    this.#unreadCrds.push(crd);
  }

  /** How the lists of a type merge, which is given as `apps/v1 Deployment`. */
  mergeShape(type: string, { crdAware, newerKeys = false, doc }: MergeKnowledge): Shape | undefined {
    const known = this.custom?.shapes.get(type) ?? builtinShape(type, newerKeys);
    if (known || !crdAware) return known;

    for (const [defined, shape] of this.#unreadCrds.splice(0).flatMap(crdShapes)) this.#crdShapes.set(defined, shape);
    const [apiVersion = '', kind = ''] = type.split(' ');
    const { group } = splitApiVersion(apiVersion);
    const declared = either(projectShape({ group, kind }, newerKeys), this.#crdShapes.get(type));
    const isWholeObject = doc && textOf(doc.get('kind')) === kind && !isBuiltinGroup(group);
    return isWholeObject ? either(declared, podTemplatesShape(doc, newerKeys)) : declared;
  }
}
