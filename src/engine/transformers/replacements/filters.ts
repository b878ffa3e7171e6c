import { listFilter } from '../../../kubernetes/fields/split-path.js';
import { commentsIn, filterText } from '../../../quirks/filter-text.js';
import type { PickItems } from '../../../resource/paths/edit-matches.js';
import { isSimple, searchPattern } from '../../../resource/paths/pattern.js';
import { itemsOf, type Node, type Scalar } from '../../../yaml/tree.js';
import type { Scope } from '../../scope/scope.js';
import type { FieldOptions, FieldPath } from './read.js';
import { keyBefore } from './read.js';

/** Chooses items for the filters in a target's path. `read` gives a scalar's text. */
export function patternFilter(
  scope: Scope,
  { path, options: { create } }: { readonly path: FieldPath; readonly options: FieldOptions },
  /** The field that holds the text, for a filter inside embedded text. */
  holder?: string,
  read = (scalar: Scalar): string => scalar.text,
): PickItems {
  const { build } = scope;
  const { place } = path;
  return (values, wanted, rest) => {
    const keep = (message: string): void =>
      build.warn({ code: 'kept', message, place, field: holder ?? keyBefore(path, rest) });
    const search = build.once(patternFilter, wanted, () => searchPattern(wanted, place));
    const isEqual = (value: Node | undefined): boolean =>
      value?.kind === 'scalar' ? read(value) === wanted : itemsOf(value).some(isEqual);
    const equal = values.map(isEqual);
    const repair = 'exact-filters';
    // With `create`, or in one of many lists, a missing item is expected, and is no sign that a pattern is meant.
    const isCreated = create && !rest.slice(1).some(listFilter);
    const mayLackItem = isCreated || path.parts.slice(0, -rest.length).includes('*');
    const isWord = isSimple(wanted) && values.every((value) => !value || value.kind === 'scalar');
    const meansWholeValue = equal.includes(true) || (mayLackItem && isWord);
    if (meansWholeValue && scope.repairs(repair)) return equal;

    const found = values.map((value) => {
      if (!value) return false;
      const text = filterText(value, read);
      const comments = commentsIn(value);
      if (comments.length > 0 && search([text, ...comments].join(' ')) !== search(text))
        keep("kustomize would also match this filter against an item's comment, and choose other items");
      return search(text);
    });
    if (rest.length > 1 && rest[0]?.startsWith('[=') && found.includes(true))
      keep('kustomize would end the path at the filter without a key, and overwrite the whole item');
    if (isSimple(wanted) && meansWholeValue && found.some((isFound, index) => isFound && !equal[index])) {
      const message = `the filter for ${wanted} is a pattern, and also takes items with a longer value, as in kustomize`;
      build.warn({ code: 'fault', message, place, hint: `Write ^${wanted}$ for that item alone.`, repair });
    }
    return found;
  };
}
