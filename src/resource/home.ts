/** One visit to a kustomization. A base that two overlays use is visited twice, and is two homes. */
export class Home {
  /** The kustomization whose objects this one works on: itself, or the one that a component is part of. */
  readonly host: Home;
  readonly depth: number;

  constructor(
    readonly parent?: Home | undefined,
    isComponent = false,
  ) {
    this.host = isComponent && parent ? parent.host : this;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** How long a way from the top two homes share. */
  kinship(other: Home): number {
    let [a, b]: [Home | undefined, Home | undefined] = [this, other];
    while (a && b && a !== b) {
      if (a.depth >= b.depth) a = a.parent;
      else b = b.parent;
    }
    return a && b ? a.depth : -1;
  }
}
