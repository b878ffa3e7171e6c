import { type MapNode, mapScalars, type Node, type Scalar } from '../yaml/tree.js';

export type PairsField = 'labels' | 'annotations';

/**
 * When kustomize adds a label or an annotation to several places of one object, they all hold the same value in
 * memory, so a later write to one changes all. Selectors cannot change in a live cluster, so kustard has to give
 * the same. Here such a value is one Scalar that stands in several places.
 */
export class SharedLabels {
  readonly #shared = new Map<Scalar, PairsField>();

  share(scalar: Scalar, field: PairsField): Scalar {
    this.#shared.set(scalar, field);
    return scalar;
  }

  has(scalar: Scalar): boolean {
    return this.#shared.has(scalar);
  }

  /** A tree in which each value stands for itself. */
  unshare<T extends Node>(node: T): T {
    if (this.#shared.size === 0) return node;
    return mapScalars(node, (scalar) => (this.#shared.has(scalar) ? scalar.with({}) : scalar));
  }

  /** Carries writes to shared values into all the places where those stand. */
  spread(doc: MapNode, writes: ReadonlyMap<Scalar, Scalar>): MapNode {
    const successors = new Map<Scalar, Scalar>();
    for (const [old, next] of writes) {
      const field = this.#shared.get(old) as PairsField;
      // Labels stand in selectors, which never follow a name.
      if (next !== old)
        successors.set(old, this.share(next.with(field === 'labels' ? { links: undefined } : {}), field));
    }
    return successors.size > 0 ? mapScalars(doc, (scalar) => successors.get(scalar) ?? scalar) : doc;
  }
}
