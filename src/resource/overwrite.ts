import type { Place } from '../yaml/source.js';
import { type MapNode, mapScalars, type Node, Scalar, type Typing } from '../yaml/tree.js';

/** A string in place of an old value, whose quotes stay. */
export function overwrite(old: Node | undefined, text: string, place: Place, typing: Typing = 'typed'): Scalar {
  const was = old?.kind === 'scalar' ? old : undefined;
  if (was?.type === 'string' && was.text === text && !was.links) return was;
  const kept = was?.typing === 'quoted' ? 'quoted' : typing;
  return new Scalar(text, 'string', was?.style ?? 'plain', place.source, place.offset, kept);
}

/**
 * When kustomize adds a label or an annotation to several places of one object, they all hold the same value in
 * memory, so a later write to one changes all. Selectors cannot change in a live cluster, so kustard has to give
 * the same. Here such twins are one Scalar that stands in several places.
 */
export class Twins {
  readonly #shared = new Set<Scalar>();
  readonly #written = new Map<Scalar, Scalar>();

  share(scalar: Scalar): Scalar {
    this.#shared.add(scalar);
    return scalar;
  }

  has(scalar: Scalar): boolean {
    return this.#shared.has(scalar);
  }

  /** The scalar as a value of its own. */
  detach(scalar: Scalar): Scalar {
    const { text, type, style, source, offset, typing, links } = scalar;
    return this.#shared.has(scalar) ? new Scalar(text, type, style, source, offset, typing, links) : scalar;
  }

  /** Notes a write in the object at hand, and gives back the new value. */
  note(old: Node | undefined, next: Scalar): Scalar {
    if (old?.kind === 'scalar' && old !== next && this.#shared.has(old)) this.#written.set(old, next);
    return next;
  }

  /** Carries the noted writes over to their twins. */
  settle(doc: MapNode): MapNode {
    if (this.#written.size === 0) return doc;
    const heirs = new Map<Scalar, Scalar>();
    const settled = mapScalars(doc, (scalar) => {
      const next = this.#written.get(scalar);
      if (!next) return scalar;
      // Twins stand in selectors and labels, which never follow a name.
      const heir = next.links ? (heirs.get(next) ?? withoutLinks(next)) : next;
      heirs.set(next, heir);
      return this.share(heir);
    });
    this.#written.clear();
    return settled;
  }
}

export function withoutLinks(scalar: Scalar): Scalar {
  const { text, type, style, source, offset, typing, links } = scalar;
  return links ? new Scalar(text, type, style, source, offset, typing) : scalar;
}
