import { groupBy, remembered } from '../../collections/groups.js';
import { type MapNode, textOf } from '../../yaml/tree.js';
import type { NodePath } from '../../yaml/walk.js';
import { kindNamedBy } from '../conventions.js';
import type { FieldConfig } from '../fields/field-config.js';
import { stepsOf } from '../fields/field-spec.js';
import { fitsGvk, type Gvk, splitApiVersion } from '../identity.js';
import { knownReferences } from './find.js';
import type { Reference } from './reference.js';
import { valueAt } from './reference.js';

const byPath = new WeakMap<MapNode, Map<string, Reference[]>>();

/** The kinds that kustomize's own references and `configurations` let a field name. */
function configuredTargets(doc: MapNode, path: NodePath, { nameReference }: FieldConfig): Gvk[] {
  const type = { ...splitApiVersion(textOf(doc.get('apiVersion'))), kind: textOf(doc.get('kind')) };
  const keys = path.filter((step) => !/^\d+$/.test(String(step))).join('\n');
  return nameReference.filter(({ referrers }) =>
    referrers.some((field) => {
      if (!fitsGvk(type, field)) return false;
      const spelt = stepsOf(field)
        .map(({ key }) => key)
        .join('\n');
      return keys === spelt || keys === `${spelt}\nname`;
    }),
  );
}

function isExternalSecretTarget(doc: MapNode, path: NodePath): boolean {
  return textOf(doc.get('kind')) === 'ExternalSecret' && path.join('.') === 'spec.target.name';
}

/** Whether the value at a path is known to be a reference that cannot mean an object of some type. */
export function refersToAnotherKind(doc: MapNode, path: NodePath, type: Gvk, config: FieldConfig): boolean {
  const references = remembered(byPath, doc, () => groupBy(knownReferences(doc), ({ name }) => name.path.join('\n')));
  const known = references.get(path.join('\n'));
  if (known) return !known.some(({ mayMean }) => mayMean(type));
  const targets = configuredTargets(doc, path, config);
  if (targets.length > 0) return !targets.some((target) => fitsGvk(type, target));
  const kind = isExternalSecretTarget(doc, path) ? 'Secret' : kindNamedBy(path, valueAt(doc, path.slice(0, -1)));
  return kind !== undefined && kind.toLowerCase() !== type.kind.toLowerCase();
}
