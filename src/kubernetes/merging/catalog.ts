import type { MapNode } from '../../yaml/tree.js';
import { builtinShape, isBuiltinClusterScoped, wellKnownShape } from './builtin.js';
import { type CustomSchema, crdShapes } from './openapi.js';
import { either, type Shape } from './shape.js';

/** What one build knows about types: Kubernetes' own, an `openapi` file's on top, and its CRDs'. */
export class Catalog {
  custom: CustomSchema | undefined;
  /** Whether kustomize would have needed its built-in schema by now: for a merge, or for a type that it does not know. */
  wasAsked = false;
  /** The last answer for each kind, since each rename of each object asks again. */
  readonly #scopes = new Map<string, { apiVersion: string; type: string; isBuiltinCluster: boolean }>();
  readonly #unreadCrds: MapNode[] = [];
  readonly #crdShapes = new Map<string, Shape | undefined>();

  isClusterScoped(apiVersion: string, kind: string): boolean {
    let known = this.#scopes.get(kind);
    if (known?.apiVersion !== apiVersion) {
      const type = `${apiVersion} ${kind}`;
      this.wasAsked ||= !builtinShape(type);
      known = { apiVersion, type, isBuiltinCluster: isBuiltinClusterScoped(type) };
      this.#scopes.set(kind, known);
    }
    return known.isBuiltinCluster || (this.custom?.clusterScoped.has(known.type) ?? false);
  }

  addCrd(crd: MapNode): void {
    this.#unreadCrds.push(crd);
  }

  shapeOf(type: string, crdAware: boolean): Shape | undefined {
    this.wasAsked = true;
    const known = this.custom?.shapes.get(type) ?? builtinShape(type);
    if (known || !crdAware) return known;

    for (const [defined, shape] of this.#unreadCrds.splice(0).flatMap(crdShapes)) this.#crdShapes.set(defined, shape);
    return either(wellKnownShape(type), this.#crdShapes.get(type));
  }
}
