import { type MapNode, mapScalars, type Node, type Scalar } from '../yaml/tree.js';

type FieldEdit = (old: Node | undefined) => Node | undefined;

/**
 * When kustomize adds a label or an annotation to several places of one object, they all hold the same value in
 * memory, so a later write to one changes all. Selectors cannot change in a live cluster, so kustard has to give
 * the same. Here such twins are one Scalar that stands in several places.
 */
export class SharedLabels {
  readonly #shared = new Map<Scalar, 'labels' | 'annotations'>();
  readonly #written = new Map<Scalar, Scalar>();

  share(scalar: Scalar, field: 'labels' | 'annotations'): Scalar {
    this.#shared.set(scalar, field);
    return scalar;
  }

  /** The scalar as a value of its own. */
  detach(scalar: Scalar): Scalar {
    return this.#shared.has(scalar) ? scalar.with({}) : scalar;
  }

  /** What to put in the place of an old value. A twin stays, and takes the last of its writes in `settle`. */
  write<Old extends Scalar | undefined>(old: Old, change: (current: Old) => Scalar): Scalar {
    if (!old || !this.#shared.has(old)) return change(old);
    this.#written.set(old, change((this.#written.get(old) ?? old) as Old));
    return old;
  }

  /** An edit of fields that also reaches their twins. It must give a single value for a single value. */
  reaching(edit: FieldEdit): FieldEdit {
    return (node) => (node?.kind === 'scalar' ? this.write(node, (current) => edit(current) as Scalar) : edit(node));
  }

  /** Ends the writes to one object. */
  settle(doc: MapNode): MapNode {
    if (this.#written.size === 0) return doc;
    const heirs = new Map<Scalar, Scalar>();
    for (const [old, next] of this.#written) {
      const field = this.#shared.get(old) as 'labels' | 'annotations';
      // Labels stand in selectors, which never follow a name.
      if (next !== old) heirs.set(old, this.share(next.with(field === 'labels' ? { links: undefined } : {}), field));
    }
    this.#written.clear();
    return heirs.size > 0 ? mapScalars(doc, (scalar) => heirs.get(scalar) ?? scalar) : doc;
  }
}
