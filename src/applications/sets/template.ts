/** The two ways in which a set's template is laid under or over something else. */
import { asMap } from '../../argocd/source/values.js';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { setAt } from '../../resource/metadata.js';
import { isNull, itemsOf, listNode, type MapNode, mapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { readYaml } from '../read-yaml.js';

/** A generator's own template, in which the set's fills what is unset or empty. */
export function withDefaults(own: MapNode, defaults: MapNode): MapNode {
  return own.entries().reduce((merged, [key, value]) => {
    const fallback = defaults.get(key);
    if (value.kind === 'map') {
      return merged.set(
        key,
        fallback?.kind === 'map' && key !== 'valuesObject' ? withDefaults(value, fallback) : value,
      );
    }
    const isEmpty =
      value.kind === 'list'
        ? value.items.length === 0
        : value.text === '' || (value.type === 'bool' && value.text === 'false');
    return isEmpty && fallback ? merged : merged.set(key, value);
  }, defaults);
}

/** Applies the text that `templatePatch` gave. It cannot change the project. */
export function withPatch(app: MapNode, text: string, place: Place): MapNode {
  const patch = readPatch(text, place);
  const patched = merged(app, patch) as MapNode;
  // This is the one list of an Application that is merged, not replaced.
  const finalizers = [patch, app].flatMap((doc) => itemsOf(nodeAt(doc, 'metadata', 'finalizers')));
  const distinct = listNode([...new Map(finalizers.map((item) => [textOf(item), item])).values()], place);
  const whole = nodeAt(patched, 'metadata', 'finalizers')
    ? setAt(patched, ['metadata', 'finalizers'], distinct)
    : patched;
  return setAt(whole, ['spec', 'project'], nodeAt(app, 'spec', 'project'));
}

function readPatch(text: string, place: Place): MapNode {
  try {
    const [document = mapNode()] = readYaml({ name: 'templatePatch', text });
    return asMap(placedAt(document, place), 'it');
  } catch (error) {
    if (!(error instanceof KustardError)) throw error;
    throw error.retold({ reason: `templatePatch gives no valid patch: ${error.reason}`, place });
  }
}

/** The lines of what a template wrote are in no file. */
function placedAt(node: Node, place: Place): Node {
  if (node.kind === 'scalar') return node.with({ place });
  if (node.kind === 'list')
    return listNode(
      node.items.map((item) => placedAt(item, place)),
      place,
    );
  return mapNode(
    node.entries().map(([key, value]) => [key, placedAt(value, place)]),
    place,
  );
}

/** Maps merge, null removes, and all else replaces. */
function merged(old: Node | undefined, patch: Node): Node {
  if (patch.kind !== 'map') return patch;
  const directive = textOf(patch.get('$patch'));
  if (directive === 'delete') return mapNode([], patch);
  const start = old?.kind === 'map' && directive !== 'replace' ? old : mapNode([], patch);
  return patch
    .delete('$patch')
    .entries()
    .reduce(
      (map, [key, value]) => (isNull(value) ? map.delete(key) : map.set(key, merged(map.get(key), value))),
      start,
    );
}
