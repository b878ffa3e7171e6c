import { expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../../../src/kubernetes/fields/defaults.js';
import { gvk } from '../../../src/kubernetes/fields/table.js';
import { refersToAnotherKind } from '../../../src/kubernetes/references/named-kinds.js';
import { readDocuments } from '../../../src/yaml/read.js';
import { deployment, inline, object } from '../../support/engine.js';

const RBAC = 'rbac.authorization.k8s.io/v1';
const pod = deployment(
  'web',
  { args: ['x'] },
  { serviceAccountName: 'x', volumes: [{ azureFile: { secretName: 'x' } }] },
);
const rules = [{ apiGroups: [''], resources: ['configmaps'], resourceNames: ['x'] }];
const release = object(
  'HelmRelease',
  'r',
  { spec: { valuesFrom: [{ kind: 'Secret', name: 'x' }] } },
  'helm.toolkit.fluxcd.io/v2',
);

it.each([
  ['spec.template.spec.containers.0.args.0', ['ConfigMap', 'Secret'], pod],
  ['spec.template.spec.serviceAccountName', [], pod],
  ['spec.template.spec.volumes.0.azureFile.secretName', ['Secret'], pod],
  ['rules.0.resourceNames.0', ['ConfigMap'], object('Role', 'r', { rules }, RBAC)],
  ['subjects.0.name', [], object('RoleBinding', 'b', { subjects: [{ kind: 'User', name: 'x' }] }, RBAC)],
  ['spec.valuesFrom.0.name', ['Secret'], release],
])('%s may name these of the generated kinds: %j', (path, kinds, value) => {
  const [doc] = readDocuments({ name: 'test', text: inline(value) });
  const mayName = (kind) => !refersToAnotherKind(doc, path.split('.'), gvk(`:v1:${kind}`), DEFAULT_CONFIG);
  expect(['ConfigMap', 'Secret'].filter(mayName)).toEqual(kinds);
});
