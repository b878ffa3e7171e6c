import { secretsInSpec } from '../../applications/secrets.js';
import { showPlace } from '../../diagnostics/place.js';
import type { BuildResult, BuiltObject, RemovedObject } from '../../engine/interfaces/request.js';
import { markContaining } from '../../resource/secrecy.js';
import { hide } from '../../secrets/mask.js';
import type { MapNode } from '../../yaml/tree.js';
import type { Line } from '../fields/lines.js';
import { objectName, showObject } from '../fields/objects.js';
import { explainField } from './field.js';
import { findField } from './find-field.js';
import { explainObject } from './object.js';
import { ambiguous, noSuchObject, objectsNamed } from './select.js';

export type Traced = Pick<BuildResult, 'objects' | 'removed'>;

/** Why an object of a traced build, or one of its fields, has its value, or why it is not in the output. */
export function explain({ objects, removed = [] }: Traced, wanted: string, field: string | undefined): Line[] {
  const printed = objectsNamed(objects, wanted);
  if (printed.length > 1) throw ambiguous(printed, wanted);
  if (printed[0]) return explainOne(printed[0], field);
  // Two branches may each have deleted a copy of their own, and no name tells those apart.
  const gone = objectsNamed(removed, wanted);
  if (!gone.length) throw noSuchObject(objects, wanted);
  return gone.flatMap((object, index): Line[] => [
    ...(index ? [[['---', 'note']] as const] : []),
    removal(object),
    ...explainOne(object, field),
  ]);
}

function explainOne(traced: BuiltObject, field: string | undefined): Line[] {
  const secrets = [traced, ...(traced.history ?? [])].flatMap(({ doc }) => secretsInSpec(doc));
  const masked = <T extends { readonly doc: MapNode }>(version: T): T => ({
    ...version,
    doc: markContaining(version.doc, secrets),
  });
  const object = { ...masked(traced), history: traced.history?.map(masked) ?? [] };
  if (field === undefined) return explainObject(object);
  const versions = [object.doc, ...object.history.map(({ doc }) => doc).reverse()];
  return explainField(object, findField(field, versions), versions);
}

/** A comment, so that an object after it is still YAML. */
function removal({ doc, removedBy: { step, place } }: RemovedObject): Line {
  const where = showPlace(place) && ` at ${showPlace(place)}`;
  const why = step === 'output' ? `it is marked as local${where}` : `the ${step}${where} deleted it`;
  return [[`# ${showObject(objectName(hide(doc)))} is not in the output: ${why}.`, 'alert']];
}
