import { splitApiVersion } from '../../kubernetes/identity.js';
import { type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { checkMetadata } from '../builtin/rules/metadata.js';
import { listed } from '../values/checks.js';
import { Field } from '../values/field.js';
import { checkRules } from './cel/rules.js';
import { isClusterScoped, schemaOfVersion, servedVersions } from './crds.js';
import { type Schema, withDefaults } from './schema.js';
import { checkValue, refuseUnknownFields } from './structure.js';

/** Checks an object as a server that has this CustomResourceDefinition would when the object is created. */
export function checkCustomResource(object: Field, crd: MapNode): void {
  const { subject } = object;
  const apiVersion = object.get('apiVersion');
  const versions = servedVersions(crd);
  const { group, version: name } = splitApiVersion(apiVersion.text);
  const version = versions.get(name);
  if (!version) {
    const served = [...versions.keys()].map((one) => `${group}/${one}`);
    const hint = served.length > 0 ? `It serves ${listed(served, 'and')}.` : undefined;
    apiVersion.report('unknown-api', `${apiVersion.shown} is not served by its CustomResourceDefinition`, hint);
    return;
  }
  if (textOf(nodeAt(version, 'deprecated')) === 'true') {
    apiVersion.report(
      'deprecated-api',
      `${apiVersion.shown} is deprecated`,
      textOf(nodeAt(version, 'deprecationWarning')) || undefined,
    );
  }
  checkMetadata(object, isClusterScoped(crd));
  const schema = schemaOfVersion(version);
  if (!schema) {
    subject.notChecked.push({
      what: `${apiVersion.text} ${object.get('kind').text}`,
      reason: 'its schema cannot be read',
    });
    return;
  }
  refuseUnknownFields(object, schema);
  // A status that has an endpoint of its own is dropped from what is applied.
  const hasStatusEndpoint = nodeAt(version, 'subresources', 'status')?.kind === 'map';
  const whole = withDefaults(object.node as MapNode, schema) as MapNode;
  const ruled: [Field, Schema][] = [];
  checkValue(new Field(hasStatusEndpoint ? whole.delete('status') : whole, subject), schema, ruled);
  checkRules(ruled);
}
