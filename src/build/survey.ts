import type { Scalar } from '../yaml/tree.js';
import { blame } from './context.js';
import { follow, resourceEntries } from './entries.js';
import type { Kustomization } from './kustomization/load.js';
import type { OpenFile } from './read-file.js';
import { Scope } from './scope.js';

/** An entry, and what it leads to. A failure waits in it, so that errors come in the order of the entries. */
export interface Included {
  readonly entry: Scalar;
  readonly target: Promise<OpenFile | Survey>;
}

export interface Survey {
  readonly scope: Scope;
  readonly resources: readonly Included[];
  readonly components: readonly Included[];
}

/**
 * Starts to load everything that a kustomization includes, at any depth, so that remote sources are fetched side by
 * side. The objects are built afterwards, in order.
 */
export function survey(scope: Scope): Survey {
  return {
    scope,
    resources: include(scope, resourceEntries(scope), 'resources'),
    components: include(scope, scope.fields.scalars('components'), 'component'),
  };
}

export function include(scope: Scope, entries: readonly Scalar[], wants: 'resources' | 'component'): Included[] {
  return entries.map((entry) => {
    const target = follow(scope, entry, wants).then((found) => (found instanceof Scope ? survey(found) : found));
    target.catch(() => {});
    return { entry, target };
  });
}

/** Waits until all is loaded, or gives the first error. */
export async function settle({ scope, resources, components }: Survey, seen = new Set<Kustomization>()): Promise<void> {
  if (seen.has(scope.kustomization)) return;
  seen.add(scope.kustomization);
  for (const { entry, target } of [...resources, ...components]) {
    try {
      const found = await target;
      if ('scope' in found) await settle(found, seen);
    } catch (error) {
      throw blame(error, entry);
    }
  }
}
