/** Roles and their bindings. */
import { type Check, demand, each, fields, forbid, formed, oneOf, required, when } from '../../values/checks.js';
import { dnsSubdomain, PATH_SEGMENT } from '../../values/forms.js';

const rbacGroup = oneOf('rbac.authorization.k8s.io');

const policyRule = when(
  (rule) => rule.get('nonResourceURLs').isSet,
  (rule) => {
    for (const key of ['apiGroups', 'resources', 'resourceNames'])
      forbid(rule.get(key), 'together with nonResourceURLs');
  },
  required('apiGroups', 'resources'),
);

const subject = when(
  (map) => map.get('kind').text === 'ServiceAccount',
  fields({ name: dnsSubdomain, apiGroup: (field) => forbid(field, 'for a ServiceAccount') }),
  fields({ kind: oneOf('ServiceAccount', 'User', 'Group'), apiGroup: rbacGroup }),
);

export const ACCESS_RULES: Readonly<Record<string, Check>> = {
  'rbac.v1.PolicyRule': policyRule,
  'rbac.v1.Role': fields({ rules: each((rule) => forbid(rule.get('nonResourceURLs'), 'in a Role')) }),
  'rbac.v1.AggregationRule': required('clusterRoleSelectors'),
  'rbac.v1.RoleRef': fields({ apiGroup: rbacGroup, name: formed('name', PATH_SEGMENT) }),
  'rbac.v1.Subject': subject,
  'rbac.v1.RoleBinding': fields({ roleRef: fields({ kind: oneOf('Role', 'ClusterRole') }) }),
  'rbac.v1.ClusterRoleBinding': fields({
    roleRef: fields({ kind: oneOf('ClusterRole') }),
    subjects: each((one) => {
      if (one.get('kind').text === 'ServiceAccount') demand(one.get('namespace'), 'for a ServiceAccount');
    }),
  }),
};
