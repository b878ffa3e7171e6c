/** What a schema says about merging some value. */
export interface Shape {
  field(name: string): Shape | undefined;
  /** For a list that patches merge: the keys that identify an item, or none for a list of scalars. */
  readonly mergeKeys?: readonly string[] | undefined;
  items?(): Shape | undefined;
}
