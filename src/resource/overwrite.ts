import type { Place } from '../diagnostics/place.js';
import { type Node, Scalar, type Typing } from '../yaml/tree.js';

/** A string in place of an old value, whose quotes stay. */
export function overwrite(old: Node | undefined, text: string, place: Place, typing: Typing = 'typed'): Scalar {
  const was = old?.kind === 'scalar' ? old : undefined;
  if (was?.type === 'string' && was.text === text && !was.links) return was;
  const kept = was?.typing === 'quoted' ? 'quoted' : typing;
  return new Scalar(text, 'string', was?.style ?? 'plain', place.source, place.offset, kept);
}

export function withoutLinks(scalar: Scalar): Scalar {
  return scalar.links ? scalar.with({ links: undefined }) : scalar;
}
