/** The parts that an admission policy must have. Its CEL is not compiled. */
import { atLeastOne, type Check, fields, required } from '../../values/checks.js';
import { dnsSubdomain } from '../../values/forms.js';

export const ADMISSION_POLICY_RULES: Readonly<Record<string, Check>> = {
  'admissionregistration.v1.ValidatingAdmissionPolicy': required('spec'),
  'admissionregistration.v1.ValidatingAdmissionPolicySpec': fields(
    { matchConstraints: required('resourceRules'), paramKind: required('apiVersion', 'kind') },
    required('matchConstraints'),
    atLeastOne('validations', 'auditAnnotations'),
  ),
  'admissionregistration.v1.NamedRuleWithOperations': required('apiGroups', 'apiVersions', 'operations', 'resources'),
  'admissionregistration.v1.ValidatingAdmissionPolicyBinding': required('spec'),
  'admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec': fields(
    { policyName: dnsSubdomain },
    required('policyName', 'validationActions'),
  ),
};
