import { remembered } from '../../collections/groups.js';
import { NOWHERE } from '../../diagnostics/place.js';
import type { FieldConfig } from '../../kubernetes/fields/field-config.js';
import { withRollouts } from '../../kubernetes/fields/rollouts.js';
import { typeKey } from '../../kubernetes/identity.js';
import { Draft } from '../../resource/draft.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import type { BuildContext } from '../load/context.js';
import { followConfigured, type NameField, nameFields } from './references/configured.js';
import { EarlierNames } from './references/earlier-names.js';
import { followKnown } from './references/known.js';
import { NamedObjects } from './references/named-objects.js';

function hasChangedIdentity({ id, earlierIds }: Resource): boolean {
  return earlierIds.some(
    ({ name, effectiveNamespace }) => name !== id.name || effectiveNamespace !== id.effectiveNamespace,
  );
}

/** Gives each reference to an object the name that the object has in the end. */
export function followReferences(build: BuildContext, set: ResourceSet, config: FieldConfig): void {
  const objects = new NamedObjects(set, build.catalog);
  const earlierNames = new EarlierNames(set, (resource) => objects.realFor(resource) !== resource);
  const mayDangle = [...set].some(hasChangedIdentity);
  const fieldsByType = new Map<string, NameField[]>();
  const drafts = Array.from(set, (resource) => {
    const { originalId, settings, place } = resource;
    build.checkpoint(place);
    const crdAware = settings['crd-aware'];
    const fields = remembered(fieldsByType, `${typeKey(originalId)} ${crdAware}`, () =>
      nameFields(originalId, crdAware ? withRollouts(config) : config),
    );
    const draft = new Draft(resource, { step: 'reference', place: NOWHERE }, build, settings);
    const referrer = { build, set, earlierNames, objects, resource, draft, followed: new Map() };
    followConfigured(referrer, fields);
    if (mayDangle) followKnown(referrer);
    return draft;
  });
  for (const draft of drafts) set.commit(draft);
}
