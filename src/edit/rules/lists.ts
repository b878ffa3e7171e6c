/** The fields that list paths or words, such as `resources` and `buildMetadata`. */
import { type MapNode, type Scalar, textOf } from '../../yaml/tree.js';
import { listField, withListField } from './fields.js';

/** kustomize takes `bases` as more `resources`. */
function fieldsOf(name: string): string[] {
  return name === 'resources' ? [name, 'bases'] : [name];
}

/** Appends the items that the list lacks, and tells `onListed` of the others. */
export function addItems(
  kustomization: MapNode,
  name: string,
  items: readonly Scalar[],
  onListed?: (item: string) => void,
): MapNode {
  const listed = new Set(fieldsOf(name).flatMap((key) => listField(kustomization, key).map(textOf)));
  const added: Scalar[] = [];
  for (const item of items) {
    if (listed.has(item.text)) onListed?.(item.text);
    else added.push(item);
    listed.add(item.text);
  }
  return withListField(kustomization, name, [...listField(kustomization, name), ...added]);
}

export function removeItems(kustomization: MapNode, name: string, goes: (item: string) => boolean): MapNode {
  return fieldsOf(name).reduce(
    (edited, key) =>
      withListField(
        edited,
        key,
        listField(edited, key).filter((item) => !goes(textOf(item))),
      ),
    kustomization,
  );
}
