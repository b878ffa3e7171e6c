import { textOf } from '../../../yaml/tree.js';
import type { RuleName } from '../../findings/rules.js';
import {
  all,
  type Check,
  demand,
  each,
  fields,
  forbid,
  formed,
  oneOf,
  type TextForm,
  when,
} from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import {
  DNS_1035_LABEL,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  dnsLabel,
  labelValue,
  PATH_SEGMENT,
  QUALIFIED_NAME,
  qualifiedName,
} from '../../values/forms.js';

const LARGEST_ANNOTATIONS = 256 * 1024;

export function keysFormed(rule: RuleName, { test, expected }: TextForm): Check {
  return (map) => {
    for (const field of map.entries)
      if (!test(field.key)) field.report(rule, `is not a valid key, which has ${expected}`);
  };
}

const labelKeys = keysFormed('label', QUALIFIED_NAME);
export const labels = all(labelKeys, each(labelValue));

const annotations = all(
  keysFormed('label', { ...QUALIFIED_NAME, test: (key) => QUALIFIED_NAME.test(key.toLowerCase()) }),
  (map) => {
    const size = map.entries.reduce((sum, { key, node }) => sum + Buffer.byteLength(key + textOf(node)), 0);
    if (size > LARGEST_ANNOTATIONS) map.report('size', `hold ${size} bytes, and the limit is ${LARGEST_ANNOTATIONS}`);
  },
);

export const labelsAndAnnotations = fields({ labels, annotations });

function shortened(longest: number): TextForm {
  return {
    test: (text) => text.length <= longest && DNS_SUBDOMAIN.test(text),
    expected: DNS_SUBDOMAIN.expected.replace('253', String(longest)),
  };
}

const LOOSELY_NAMED =
  /^(rbac|apiregistration|certificates)\.|\.(PodDisruptionBudget|Event|IPAddress|CSIDriver)$|Review$|^unknown$/;

const NEEDS_OWNED_FINALIZERS = /^(core|apps|batch|autoscaling|networking|rbac|storage|scheduling)\./;
const OWNED_FINALIZER: TextForm = {
  test: (text) => QUALIFIED_NAME.test(text) && /\/|^(kubernetes|orphan|foregroundDeletion)$/.test(text),
  expected: 'a name after a domain, such as example.com/cleanup',
};

/** A Job's name becomes a label, and a CronJob's the start of a Job's. */
function nameFormOf(object: Field, definition: string): TextForm {
  if (definition === 'core.v1.Namespace' || definition === 'apps.v1.StatefulSet') return DNS_LABEL;
  if (definition === 'core.v1.Service') return DNS_1035_LABEL;
  if (definition === 'batch.v1.CronJob') return shortened(52);
  if (definition === 'batch.v1.Job' && !object.get('spec', 'manualSelector').boolean) return shortened(63);
  return LOOSELY_NAMED.test(definition) ? PATH_SEGMENT : DNS_SUBDOMAIN;
}

/** The metadata at the top of an object. A custom resource has no definition, and one without a schema is `unknown`. */
export function checkMetadata(object: Field, isClusterScoped: boolean, definition = ''): void {
  const metadata = object.get('metadata');
  const form = nameFormOf(object, definition);
  const [name, namespace] = [metadata.get('name'), metadata.get('namespace')];
  // The server cuts a prefix to 58 characters, and adds five.
  const prefix = { ...form, test: (text: string) => form.test(`${text.slice(0, 58)}xxxxx`) };
  if (name.isSet) formed('name', form)(name);
  else formed('name', prefix)(metadata.get('generateName'));
  if (!isClusterScoped && namespace.isSet) dnsLabel(namespace);
  // The server writes this label of a Namespace itself.
  const overwritten = definition === 'core.v1.Namespace' && 'kubernetes.io/metadata.name';
  all(labelKeys, each(when(({ key }) => key !== overwritten, labelValue)))(metadata.get('labels'));
  annotations(metadata.get('annotations'));
  each(formed('name', NEEDS_OWNED_FINALIZERS.test(definition) ? OWNED_FINALIZER : QUALIFIED_NAME))(
    metadata.get('finalizers'),
  );
}

export const valuesFitOperator: Check = (requirement) => {
  const operator = requirement.get('operator').text;
  const values = requirement.get('values');
  if (/^(In|NotIn|Gt|Lt)$/.test(operator)) demand(values, `with the operator ${operator}`);
  if (/^(Exists|DoesNotExist)$/.test(operator)) forbid(values, `with the operator ${operator}`);
};

export const METADATA_RULES: Readonly<Record<string, Check>> = {
  'core.v1.NamespaceSpec': fields({ finalizers: each(formed('name', OWNED_FINALIZER)) }),
  'meta.v1.LabelSelector': fields({ matchLabels: labels }),
  'meta.v1.LabelSelectorRequirement': fields(
    { key: qualifiedName, operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), values: each(labelValue) },
    valuesFitOperator,
  ),
};
