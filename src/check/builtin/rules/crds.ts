import { all, type Check, demand, each, fields, forbid, formed, oneOf, uniqueBy } from '../../values/checks.js';
import { DNS_1035_LABEL, DNS_SUBDOMAIN } from '../../values/forms.js';
import { hasType } from '../../values/types.js';
import { checkRootSchema } from './crd-schemas.js';
import { clientConfig, reviewVersions } from './webhooks.js';

const resourceName = formed('name', DNS_1035_LABEL);
const kindName = formed('name', {
  test: (text) => DNS_1035_LABEL.test(text.toLowerCase()),
  expected: 'letters, digits and "-", with a letter first',
});

function pathBelow(...starts: string[]): Check {
  return formed('format', {
    test: (text) => starts.some((start) => text.startsWith(start)),
    expected: `a path that starts with "${starts.join('" or "')}"`,
  });
}

const crd: Check = (object) => {
  const [name, group, plural] = [
    object.get('metadata', 'name'),
    object.get('spec', 'group'),
    object.get('spec', 'names', 'plural'),
  ];
  if (group.text && plural.text && name.text !== `${plural.text}.${group.text}`)
    name.mustBe('name', 'spec.names.plural and spec.group, joined by a dot');
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(group.text)) return;
  const approval = object.get('metadata', 'annotations', 'api-approved.kubernetes.io');
  demand(approval, "in one of Kubernetes' own groups");
  if (approval.text && !/^unapproved|^[a-z]+:\/\/[^/\s]/i.test(approval.text))
    approval.mustBe('format', 'a URL, or a reason that starts with "unapproved"');
};

const oneStored: Check = (versions) => {
  const stored = versions.items.filter((version) => version.get('storage').boolean);
  if (stored.length !== 1)
    versions.report('crd-schema', `must have one version with storage: true, not ${stored.length}`);
};

const conversion = fields({ strategy: oneOf('None', 'Webhook') }, (map) => {
  if (map.get('strategy').text === 'Webhook') demand(map.get('webhook', 'clientConfig'), 'with the strategy Webhook');
  else forbid(map.get('webhook', 'clientConfig'), 'unless the strategy is Webhook');
});

export const CRD_RULES: Readonly<Record<string, Check>> = {
  'apiextensions.v1.CustomResourceDefinition': crd,
  'apiextensions.v1.CustomResourceDefinitionSpec': fields({
    group: formed('name', {
      test: (text) => DNS_SUBDOMAIN.test(text) && text.includes('.'),
      expected: 'a domain with a dot, such as example.com',
    }),
    scope: oneOf('Namespaced', 'Cluster'),
    versions: all(uniqueBy('name'), oneStored),
    preserveUnknownFields: (field) =>
      field.boolean && field.mustBe('crd-schema', 'false', 'Use x-kubernetes-preserve-unknown-fields in the schema.'),
  }),
  'apiextensions.v1.CustomResourceDefinitionNames': fields(
    {
      plural: resourceName,
      singular: resourceName,
      kind: kindName,
      listKind: kindName,
      shortNames: each(resourceName),
      categories: each(resourceName),
    },
    (names) => {
      if (names.get('kind').text === names.get('listKind').text) forbid(names.get('listKind'), 'to the kind itself');
    },
  ),
  'apiextensions.v1.CustomResourceDefinitionVersion': fields({ name: resourceName }, (version) => {
    all(demand, checkRootSchema)(version.get('schema', 'openAPIV3Schema'));
    if (!version.get('deprecated').boolean)
      forbid(version.get('deprecationWarning'), 'unless the version is deprecated');
  }),
  'apiextensions.v1.CustomResourceColumnDefinition': fields({
    type: oneOf('integer', 'number', 'string', 'boolean', 'date'),
    format: oneOf('int32', 'int64', 'float', 'double', 'byte', 'date', 'date-time', 'password'),
    jsonPath: pathBelow('.'),
  }),
  'apiextensions.v1.CustomResourceSubresources': fields({ status: (field) => hasType(field, 'object') }),
  'apiextensions.v1.CustomResourceSubresourceScale': fields({
    specReplicasPath: pathBelow('.spec.'),
    statusReplicasPath: pathBelow('.status.'),
    labelSelectorPath: pathBelow('.spec.', '.status.'),
  }),
  'apiextensions.v1.CustomResourceConversion': conversion,
  'apiextensions.v1.WebhookConversion': fields({ conversionReviewVersions: reviewVersions }),
  'apiextensions.v1.WebhookClientConfig': clientConfig,
};
