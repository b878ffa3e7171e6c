/** What a schema says about merging some value. */
export interface Shape {
  field(name: string): Shape | undefined;
  /** For a list that patches merge: the keys that identify an item, or none for a list of scalars. */
  readonly mergeKeys?: readonly string[] | undefined;
  /** The merge keys of a list that came after Kubernetes 1.21, while patches still replace it. */
  readonly newerMergeKeys?: readonly string[] | undefined;
  /** The map has the strategy `retainKeys`: its fields exclude each other, and kubectl says which to keep. */
  readonly retainKeys?: boolean | undefined;
  /** The value of a merge key in an item that leaves it out. */
  readonly keyDefault?: ((key: string) => string) | undefined;
  items?(): Shape | undefined;
}

/** What the first shape says, and the second where the first is silent. */
export function either(first: Shape | undefined, second: Shape | undefined): Shape | undefined {
  if (!first || !second) return first ?? second;
  return {
    field: (name) => either(first.field(name), second.field(name)),
    mergeKeys: first.mergeKeys ?? second.mergeKeys,
    newerMergeKeys: first.newerMergeKeys ?? second.newerMergeKeys,
    retainKeys: first.retainKeys ?? second.retainKeys,
    keyDefault: (first.mergeKeys ? first : second).keyDefault,
    items: () => either(first.items?.(), second.items?.()),
  };
}

/** A shape that says nothing but what lies at some paths. A number in a path stands for the items of a list. */
export function shapeAt(paths: readonly (readonly (string | number)[])[], shape: Shape | undefined): Shape | undefined {
  if (paths.length === 0) return undefined;
  if (paths.some((path) => path.length === 0)) return shape;
  const below = (test: (step: unknown) => boolean): Shape | undefined =>
    shapeAt(
      paths.filter(([step]) => test(step)).map((path) => path.slice(1)),
      shape,
    );
  return { field: (name) => below((step) => step === name), items: () => below((step) => typeof step === 'number') };
}
