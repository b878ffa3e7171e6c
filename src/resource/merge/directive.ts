import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { MergeContext } from './context.js';

export const DIRECTIVE = '$patch';
const DIRECTIVES = ['merge', 'replace', 'delete'] as const;
export type Directive = (typeof DIRECTIVES)[number];

/** What a map of a patch asks for with its `$patch` key. */
export function directiveOf(patch: Node | undefined): Directive | undefined {
  const node = nodeAt(patch, DIRECTIVE);
  if (!node) return undefined;
  const directive = DIRECTIVES.find((known) => known === textOf(node));
  if (directive) return directive;
  throw new KustardError('$patch must be merge, replace or delete', node, didYouMean(textOf(node), DIRECTIVES));
}

/** An item with nothing but `$patch` speaks for its whole list. */
export function isListDirective(item: Node): boolean {
  return item.kind === 'map' && item.keys.length === 1 && item.keys[0] === DIRECTIVE;
}

/** kustomize sees a list's directive only in a list that the object has, and only before any item's own. */
export function warnOfStrayDirective(place: Node | undefined, field: string, context: MergeContext): void {
  const message = 'kustomize would take this directive for an item, and print it or drop others';
  if (place) context.warn({ code: 'kept', message, place, field });
}
