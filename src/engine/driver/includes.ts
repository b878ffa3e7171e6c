import type { Scalar } from '../../yaml/tree.js';
import type { Kustomization } from '../kustomization/load.js';
import { blame } from '../load/context.js';
import type { OpenFile } from '../load/read-file.js';
import { follow, resourceEntries } from '../scope/entries.js';
import { Scope } from '../scope/scope.js';

/** An entry, and what it leads to. A failure waits in it, so that errors come in the order of the entries. */
export interface Included {
  readonly entry: Scalar;
  readonly target: Promise<OpenFile | Includes>;
}

export interface Includes {
  readonly scope: Scope;
  readonly resources: readonly Included[];
  readonly components: readonly Included[];
  readonly includer: Includes | undefined;
}

/**
 * Starts to load everything that a kustomization includes, at any depth, so that remote sources are fetched side by
 * side. The objects are built afterwards, in order.
 */
export function loadIncludes(scope: Scope, includer?: Includes): Includes {
  const includes = { scope, includer, resources: [] as Included[], components: [] as Included[] };
  includes.resources = include(scope, resourceEntries(scope), 'resources', includes);
  includes.components = include(scope, scope.fields.scalars('components'), 'component', includes);
  return includes;
}

export function include(
  scope: Scope,
  entries: readonly Scalar[],
  wants: 'resources' | 'component',
  includer?: Includes,
): Included[] {
  return entries.map((entry) => {
    const target = follow(scope, entry, wants).then((found) =>
      found instanceof Scope ? loadIncludes(found, includer) : found,
    );
    target.catch(() => {});
    return { entry, target };
  });
}

/** Waits until all is loaded, or gives the first error. */
export async function allLoaded(
  { scope, resources, components }: Includes,
  seen = new Set<Kustomization>(),
): Promise<void> {
  if (seen.has(scope.kustomization)) return;
  seen.add(scope.kustomization);
  for (const { entry, target } of [...resources, ...components]) {
    try {
      const found = await target;
      if ('scope' in found) await allLoaded(found, seen);
    } catch (error) {
      throw blame(error, entry);
    }
  }
}
