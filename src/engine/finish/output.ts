import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE, type Place } from '../../diagnostics/place.js';
import { type KindOrder, LEGACY_ORDER, sortByKind } from '../../kubernetes/order.js';
import { datesAsTimestamps } from '../../quirks/retype.js';
import { LOCAL_CONFIG } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { mapScalars, nodeAt } from '../../yaml/tree.js';
import type { BuiltObject, RemovedObject } from '../interfaces/request.js';
import type { BuildContext } from '../load/context.js';
import { checkObject } from '../load/objects.js';
import type { Scope } from '../scope/scope.js';
import { metadataFinisher } from './build-metadata.js';

/** The order that the top kustomization asks for. Without one, objects stay in the order in which they came. */
function wantedOrder({ fields, build }: Scope): KindOrder | undefined {
  if (!fields.get('sortOptions')) return build.request.reorder === 'none' ? undefined : LEGACY_ORDER;
  const options = fields.child('sortOptions', ['order', 'legacySortOptions']);
  const [order, custom] = [options.text('order'), options.get('legacySortOptions')];
  if (order !== 'legacy' && order !== 'fifo')
    throw new KustardError('order must be legacy or fifo', options.place('order'));
  if (order === 'fifo' && custom)
    throw new KustardError('legacySortOptions needs order: legacy', options.place('legacySortOptions'));
  if (!custom) return order === 'fifo' ? undefined : LEGACY_ORDER;
  const lists = options.child('legacySortOptions', ['orderFirst', 'orderLast']);
  return {
    first: lists.scalars('orderFirst').map(({ text }) => text),
    last: lists.scalars('orderLast').map(({ text }) => text),
  };
}

/** Refuses a value that a replacement wrote into a field of another type, if it is still there. */
export function refuseMismatches({ fieldTypes }: BuildContext, set: ResourceSet): void {
  if (!fieldTypes.hasMismatches) return;
  for (const { doc, layer, isLocal } of set) {
    if (isLocal) continue;
    mapScalars(doc, (scalar) => {
      const error = fieldTypes.mismatchOf(scalar);
      if (error) throw layer.blame(error);
      return scalar;
    });
  }
}

/** The objects as they are printed: without the local ones, checked once more, and in order. */
export function outputObjects(scope: Scope, set: ResourceSet): BuiltObject[] {
  const { build } = scope;
  const finishMetadata = metadataFinisher(scope);
  for (const resource of set) {
    if (!resource.isLocal) continue;
    const place = nodeAt(resource.doc, 'metadata', 'annotations', LOCAL_CONFIG) as Place;
    scope.remove(set, resource, { step: 'output', place });
  }
  set.checkCollisions();
  const order = wantedOrder(scope);
  let size = 0;
  return (order ? sortByKind(set, order) : [...set]).map((resource) => {
    checkObject(resource.doc);
    const finished = finishMetadata(resource);
    build.write(set, resource, { step: 'output', place: NOWHERE }, (draft) => {
      draft.doc = build.usesCompat ? datesAsTimestamps(finished) : finished;
    });
    const { doc, place } = resource;
    size += build.weigh(doc, place);
    if (size > build.operator['max-output-size']) build.refuse('the build produces too much', 'max-output-size', place);
    return builtObject(resource);
  });
}

export function removedObjects({ removals }: BuildContext): RemovedObject[] {
  return Array.from(removals, ([resource, removedBy]) => ({ ...builtObject(resource), removedBy }));
}

function builtObject({ doc, state, history, layer }: Resource): BuiltObject {
  const earlierNames = state.earlierIds.map(({ name }) => name);
  return { doc, nameWithoutHash: state.nameWithoutHash, earlierNames, ignoredRules: layer.ignoredRules, history };
}
