import { KustardError } from '../../../diagnostics/error.js';
import { HIDDEN } from '../../../diagnostics/place.js';
import { showIdentity } from '../../../kubernetes/identity.js';
import { showAll } from '../../../resource/describe.js';
import type { Draft } from '../../../resource/draft.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { isSecret } from '../../../resource/secrecy.js';
import { type Node, nodeAt, type Scalar, stringNode } from '../../../yaml/tree.js';
import type { BuildContext } from '../../load/context.js';
import type { EarlierNames } from './earlier-names.js';
import type { NamedObjects } from './named-objects.js';

/** One object whose references are being followed, and what that takes. */
export interface Referrer {
  readonly build: BuildContext;
  readonly set: ResourceSet;
  readonly earlierNames: EarlierNames;
  readonly objects: NamedObjects;
  readonly resource: Resource;
  readonly draft: Draft;
  /** The object that each name in the draft was made to point at by kustomize's rules. */
  readonly followed: Map<Node, Resource>;
}

/** An object's name or namespace, as a value that knows where it was written. */
export function identityPart({ id, doc }: Resource, field: 'name' | 'namespace'): Scalar {
  return stringNode(id[field], nodeAt(doc, 'metadata', field) ?? doc);
}

export function isAmbiguous(found: readonly Resource[], withNamespace: boolean): boolean {
  const first = found[0]?.id;
  return found.some(({ id }) => id.name !== first?.name || (withNamespace && id.namespace !== first.namespace));
}

export function ambiguity(referrer: Resource, name: Scalar, found: readonly Resource[]): KustardError {
  return new KustardError(
    `${showIdentity(referrer.id)} refers to ${isSecret(name) ? HIDDEN : name.text}, which could be any of ${showAll(found)}`,
    name,
    'Give those objects different names, or refer to one by its current name.',
  );
}
