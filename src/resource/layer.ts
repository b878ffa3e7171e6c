import type { KustardError } from '../diagnostics/error.js';
import { type Place, showPlace } from '../diagnostics/place.js';
import type { AppSettings } from '../settings/table.js';
import type { Scalar } from '../yaml/tree.js';

/** One visit to a kustomization. A base that two overlays use is visited twice, and is two layers. */
export class Layer {
  /** The kustomization whose objects this one works on: itself, or the one that a component is part of. */
  readonly host: Layer;
  readonly depth: number;
  /** The `kustard/ignore-rules` annotations of this kustomization and of those that include it. */
  readonly ignoredRules: readonly Scalar[];

  constructor(
    readonly settings: AppSettings,
    readonly parent?: Layer | undefined,
    isComponent = false,
    /** The entry of the parent that asked for it. */
    readonly entry?: Place | undefined,
    ignoredRules?: Scalar,
  ) {
    const above = parent?.ignoredRules ?? [];
    this.ignoredRules = ignoredRules ? [ignoredRules, ...above] : above;
    this.host = isComponent && parent ? parent.host : this;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** The entries that led here, innermost first. */
  get route(): Place[] {
    const route: Place[] = [];
    for (let layer: Layer | undefined = this; layer?.entry; layer = layer.parent) route.push(layer.entry);
    return route;
  }

  /** The outermost entry on the way here that a message can tell from the other's. */
  forkFrom(other: Layer): Place | undefined {
    const theirs = other.route.reverse().map(showPlace);
    return this.route.reverse().find((entry, index) => showPlace(entry) !== theirs[index]);
  }

  /** Gives an error that arises after the kustomizations have run the chain that it would have had in here. */
  blame(error: KustardError): KustardError {
    if (error.chain.length === 0) error.chain.push(...this.route);
    return error;
  }

  /** How long a way from the top two layers share. */
  sharedDepth(other: Layer): number {
    let [a, b]: [Layer | undefined, Layer | undefined] = [this, other];
    while (a && b && a !== b) {
      if (a.depth >= b.depth) a = a.parent;
      else b = b.parent;
    }
    return a && b ? a.depth : -1;
  }
}
