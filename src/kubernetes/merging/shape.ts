/** What a schema says about merging some value. */
export interface Shape {
  field(name: string): Shape | undefined;
  /** For a list that patches merge: the keys that identify an item, or none for a list of scalars. */
  readonly mergeKeys?: readonly string[] | undefined;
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
    keyDefault: (first.mergeKeys ? first : second).keyDefault,
    items: () => either(first.items?.(), second.items?.()),
  };
}
