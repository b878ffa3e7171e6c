import { groupBy } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import type { Shape } from '../../kubernetes/merging/shape.js';
import { isNull, type ListNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { MergeContext, MergeValue } from './context.js';
import { directiveOf, isListDirective, warnOfStrayDirective } from './directive.js';
import { KEY_DEFAULTS } from './keyed-list.js';
import { mergeByKeys } from './merge-by-keys.js';

/** Applies a patch to a list whose items have identities. Nothing comes back when the patch deletes the list. */
export function mergeList(
  found: ListNode | undefined,
  patch: ListNode | undefined,
  shape: Shape,
  field: string,
  merge: MergeValue,
  context: MergeContext,
): ListNode | undefined {
  const marker = patch?.items.find(isListDirective);
  if (marker !== patch?.items.find(directiveOf)) warnOfStrayDirective(marker, field, context);
  const directive = directiveOf(marker);
  if (directive === 'delete') return undefined;
  const list = directive === 'replace' ? undefined : found;
  if (list && patch) context.onListMerge?.(patch, field);
  const items = list?.items.filter((item) => !isNull(item)) ?? [];
  const changes = patch?.items.filter((item) => !isListDirective(item)) ?? [];
  const echo = directive && changes.find((item) => directiveOf(item) === directive);
  if (echo)
    context.warn({
      code: 'kept',
      message: "kustomize would drop this item, which repeats its list's directive",
      place: echo,
      field,
    });
  const keys = shape.mergeKeys ?? [];
  const itemShape = shape.items?.();
  const defaults = keys.length > 1 && context.repairs('port-protocol') ? KEY_DEFAULTS : undefined;
  const keyOf = (item: Node, key: string): string =>
    textOf(nodeAt(item, key)) || shape.keyDefault?.(key) || (defaults?.get(key) ?? '');
  const merged =
    keys.length === 0
      ? mergeScalars(items, changes, field)
      : mergeByKeys({ items, changes, isNew: !list, keys, keyOf, field, context }, (item, change) =>
          merge(item, change, itemShape, field),
        );
  if (list?.items.length === merged.length && merged.every((item, index) => item === list.items[index])) return list;
  return ((list?.items.length || !patch ? list : patch) as ListNode).withItems(merged);
}

function mergeScalars(items: readonly Node[], changes: readonly Node[], field: string): Node[] {
  const all = [...changes.filter((change) => !isNull(change)), ...items];
  const other = all.find((item) => item.kind !== 'scalar');
  if (other) throw new KustardError(`the items of ${field} must be single values, since it has no merge key`, other);
  return [...groupBy(all, textOf).values()].map(([first]) => first as Node);
}
