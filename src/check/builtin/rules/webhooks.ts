/** Admission webhooks and aggregated APIs. */
import {
  all,
  type Check,
  demand,
  each,
  exactlyOne,
  fields,
  formed,
  notEmpty,
  oneOf,
  range,
  refuseRepeats,
  required,
  uniqueBy,
} from '../../values/checks.js';
import { DNS_1035_LABEL, DNS_SUBDOMAIN, portNumber } from '../../values/forms.js';

export const clientConfig = fields(
  {
    url: formed('format', {
      test: (text) => /^https:\/\/[^/?#@\s]+(?:\/[^?#]*)?[?#]?$/i.test(text),
      expected: 'an https URL without a user, a query or a fragment',
    }),
    service: fields({
      port: portNumber,
      path: formed('format', {
        test: (text) =>
          text === '/' ||
          (text.startsWith('/') && text.slice(1).replace(/\/$/, '').split('/').every(DNS_SUBDOMAIN.test)),
        expected: 'a path in lower case that starts with "/"',
      }),
    }),
  },
  exactlyOne('url', 'service'),
);

export const reviewVersions: Check = (list) => {
  each(formed('name', DNS_1035_LABEL))(list);
  refuseRepeats(list.items);
  if (list.items.length > 0 && !list.items.some(({ text }) => text === 'v1' || text === 'v1beta1'))
    list.report('enum', 'must include v1 or v1beta1');
};

const wildcardAlone: Check = (list) => {
  const wildcard = list.items.find(({ text }) => text === '*');
  if (wildcard && list.items.length > 1) wildcard.report('conflict', 'is "*", which must stand alone');
};

const webhook = fields(
  {
    name: formed('name', {
      test: (text) => DNS_SUBDOMAIN.test(text) && text.split('.').length > 2,
      expected: 'a domain of at least three parts, such as check.example.com',
    }),
    sideEffects: (field) => /^(Some|Unknown)$/.test(field.text) && oneOf('None', 'NoneOnDryRun')(field),
    timeoutSeconds: range(1, 30),
    admissionReviewVersions: reviewVersions,
    matchConditions: uniqueBy('name'),
    reinvocationPolicy: oneOf('Never', 'IfNeeded'),
  },
  notEmpty('failurePolicy', 'matchPolicy', 'reinvocationPolicy'),
);

const configuration = fields({ webhooks: uniqueBy('name') });

const apiService = fields(
  {
    spec: fields(
      {
        groupPriorityMinimum: range(1, 20000),
        versionPriority: range(1, 1000),
        service: fields({ port: portNumber }, required('name', 'namespace')),
      },
      required('version'),
    ),
  },
  required('spec'),
  (object) => {
    const [name, version, group] = [
      object.get('metadata', 'name'),
      object.get('spec', 'version'),
      object.get('spec', 'group'),
    ];
    if (version.text && name.text !== `${version.text}.${group.text}`)
      name.mustBe('name', 'spec.version and spec.group, joined by a dot');
  },
);

export const WEBHOOK_RULES: Readonly<Record<string, Check>> = {
  'admissionregistration.v1.MutatingWebhookConfiguration': configuration,
  'admissionregistration.v1.ValidatingWebhookConfiguration': configuration,
  'admissionregistration.v1.MutatingWebhook': webhook,
  'admissionregistration.v1.ValidatingWebhook': webhook,
  'admissionregistration.v1.WebhookClientConfig': clientConfig,
  'admissionregistration.v1.RuleWithOperations': fields(
    {
      apiGroups: wildcardAlone,
      apiVersions: all(wildcardAlone, each(demand)),
      operations: wildcardAlone,
      resources: each(demand),
      scope: oneOf('Cluster', 'Namespaced', '*'),
    },
    required('apiGroups', 'apiVersions', 'operations', 'resources'),
  ),
  'apiregistration.v1.APIService': apiService,
};
