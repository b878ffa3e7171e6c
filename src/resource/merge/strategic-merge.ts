import { KustardError } from '../../yaml/error.js';
import { isAmbiguous } from '../../yaml/scalars.js';
import { showPlace } from '../../yaml/source.js';
import { isNull, type ListNode, type MapNode, type Node, Scalar, textOf } from '../../yaml/tree.js';
import type { Shape } from '../schema/shape.js';
import type { MergeContext, MergeValue } from './context.js';
import { DIRECTIVE, directiveOf } from './directive.js';
import { mergeList } from './merge-list.js';

const KINDS = { map: 'a map', list: 'a list', scalar: 'a single value' };

/**
 * Applies a strategic merge patch as kustomize does, which is not quite as Kubernetes does. The whole object is
 * visited, not only what the patch names: a key without a value leaves, wherever it is.
 * Nothing comes back when the patch deletes the object.
 */
export function strategicMerge(doc: MapNode, patch: MapNode, context: MergeContext): MapNode | undefined {
  const merge: MergeValue = (found, change, shape, field) => {
    if (isNull(change)) return undefined;
    const value = isNull(found) ? undefined : found;
    const either = value ?? change;
    if (!either) return (found as Scalar).text ? found : undefined;
    if (change && change.kind !== either.kind) {
      const where = either.source ? ` at ${showPlace(either)}` : '';
      throw new KustardError(
        `the patch gives ${field} ${KINDS[change.kind]}, but it is ${KINDS[either.kind]}${where}`,
        change,
      );
    }
    if (either.kind === 'scalar') return mergeScalar(value as Scalar | undefined, change as Scalar | undefined);
    if (either.kind === 'map') return mergeMap(value as MapNode | undefined, change as MapNode | undefined, shape);
    if (!shape?.mergeKeys) return change ?? value;
    return mergeList(value as ListNode | undefined, change as ListNode | undefined, shape, field, merge, context);
  };

  function mergeScalar(value: Scalar | undefined, change: Scalar | undefined): Scalar {
    if (!change) return settled(value as Scalar);
    // A value in quotes makes a string of whatever is written over it.
    const typing = value ? (value.typing === 'quoted' ? 'quoted' : 'typed') : change.typing;
    const type = typing === 'quoted' ? 'string' : change.type;
    const same = typing === change.typing && type === change.type && !(value && context.twins.has(value));
    const next = same ? change : new Scalar(change.text, type, change.style, change.source, change.offset, typing);
    return context.twins.note(value, next);
  }

  function mergeMap(
    found: MapNode | undefined,
    change: MapNode | undefined,
    known: Shape | undefined,
  ): Node | undefined {
    const directive = directiveOf(change);
    if (directive === 'delete') return undefined;
    const value = directive === 'replace' ? undefined : found;
    const changes = change?.delete(DIRECTIVE);
    // An object inside another one merges by its own type.
    const shape = known ?? typeShape(found) ?? typeShape(change);
    const pending = changes && new Map(changes.entries());
    const keys: string[] = [];
    const values: Node[] = [];
    let changed = !value;
    const put = (key: string, before: Node | undefined): void => {
      const patched = pending?.get(key);
      const nested = (before ?? patched)?.kind !== 'scalar' || patched?.kind === 'list' || patched?.kind === 'map';
      const after = merge(before, patched, nested ? shape?.field(key) : undefined, key);
      pending?.delete(key);
      changed ||= after !== before;
      if (!after) return;
      keys.push(key);
      values.push(after);
    };
    for (const [index, key] of value?.keys.entries() ?? []) put(key, value?.values[index]);
    for (const key of pending?.keys() ?? []) put(key, undefined);
    if (!changed) return value;
    return ((value?.keys.length || !changes ? value : changes) as MapNode).withEntries(keys, values);
  }

  function typeShape(map: MapNode | undefined): Shape | undefined {
    const kind = textOf(map?.get('kind'));
    return kind ? context.shapeOf(`${textOf(map?.get('apiVersion'))} ${kind}`) : undefined;
  }

  const merged = mergeMap(doc, patch, undefined) as MapNode | undefined;
  return merged && context.twins.settle(merged);
}

/** In kustomize, a patch puts quotes around a value that a replacement created and that looks like no string. */
function settled(value: Scalar): Scalar {
  if (value.typing !== 'loose' || value.type === 'timestamp' || !value.text || !isAmbiguous(value.text)) return value;
  return new Scalar(value.text, 'string', value.style, value.source, value.offset, 'quoted', value.links);
}
