import { apiKind, OBJECT_META } from '../kubernetes/api/table.js';
import { showIdentity } from '../kubernetes/identity.js';
import { shownText } from '../secrets/mask.js';
import { type MapNode, nodeAt } from '../yaml/tree.js';
import { builtinDefinitionOf } from './builtin/api-version.js';
import { checkMetadata } from './builtin/rules/metadata.js';
import { checkStructure } from './builtin/structure.js';
import type { Crds } from './custom/crds.js';
import { checkCustomResource } from './custom/resource.js';
import { severityOf } from './findings/rules.js';
import { Field, type Subject } from './values/field.js';
import { isSlipOf, MOST_CANDIDATES } from './values/slips.js';

export function openObject(doc: MapNode, minor: number): Field {
  const text = (...keys: string[]): string => shownText(nodeAt(doc, ...keys));
  const name = text('metadata', 'name') || text('metadata', 'generateName');
  const shown = showIdentity({ kind: text('kind'), namespace: text('metadata', 'namespace'), name });
  return new Field(doc, { name: shown, minor, findings: [], notChecked: [] });
}

const errorsIn = ({ findings }: Subject): number => findings.filter(({ rule }) => severityOf(rule) === 'error').length;

/** Where apps bring different definitions of one kind, nothing says which the cluster has, so the kindest counts. */
function checkByAny(object: Field, crds: readonly MapNode[]): void {
  const outcomes = crds.map((crd) => {
    const copy = new Field(object.node, { ...object.subject, findings: [], notChecked: [] });
    checkCustomResource(copy, crd);
    return copy.subject;
  });
  Object.assign(
    object.subject,
    outcomes.reduce((best, one) => (errorsIn(one) < errorsIn(best) ? one : best)),
  );
}

/** Even without a schema, the metadata is that of every object. Some aggregated APIs take any name. */
function checkWithoutSchema(object: Field, crds: readonly Crds[]): void {
  const [apiVersion, kind] = [object.get('apiVersion').text, object.get('kind')];
  const near = crds
    .flatMap((known) => known.kindsIn(apiVersion).slice(0, MOST_CANDIDATES))
    .find((name) => isSlipOf(kind.text, name));
  if (near) kind.report('near-name', `${kind.shown} has no CustomResourceDefinition here`, `Did you mean ${near}?`);
  checkStructure(object.get('metadata'), OBJECT_META);
  checkMetadata(object, false, 'unknown');
  object.subject.notChecked.push({ what: `${apiVersion} ${kind.text}`, reason: 'there is no schema for it' });
}

/** Finds what an API server would refuse in one object. The first of the `crds` that knows its kind decides. */
export function checkObject(object: Field, crds: readonly Crds[]): void {
  const [apiVersion, kind] = [object.get('apiVersion').text, object.get('kind').text];
  if (apiVersion === 'v1' && kind === 'Encrypted') {
    object.subject.notChecked.push({ what: 'An object of an encrypted file', reason: 'its kind is encrypted too' });
    return;
  }
  const builtin = apiKind(apiVersion, kind);
  const custom = builtin ? undefined : crds.map((known) => known.of(apiVersion, kind)).find(Boolean);
  const definition = custom ? undefined : builtinDefinitionOf(object);
  if (custom) checkByAny(object, custom);
  else if (definition) {
    checkStructure(object, definition);
    checkMetadata(object, builtin?.clusterScoped === true, definition);
  } else if (errorsIn(object.subject) === 0) checkWithoutSchema(object, crds);
}
