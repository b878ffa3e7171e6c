import { KustardError } from '../../diagnostics/error.js';
import { fromValue } from '../../yaml/json.js';
import type { MapNode } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Generate } from '../scope/step.js';

export const IAM_FIELDS = ['cloud', 'kubernetesService', 'serviceAccount'] as const;

/** A ServiceAccount that is bound to a Google one by workload identity. */
export function iamPolicyGenerator(fields: Fields<(typeof IAM_FIELDS)[number]>): Generate {
  if (fields.text('cloud') !== 'gke') throw new KustardError('cloud must be gke', fields.place('cloud'));
  const local = fields.child('kubernetesService', ['name', 'namespace']);
  const google = fields.child('serviceAccount', ['name', 'projectId']);
  const metadata = {
    name: local.text('name'),
    ...(local.text('namespace') ? { namespace: local.text('namespace') } : {}),
    annotations: {
      'iam.gke.io/gcp-service-account': `${google.text('name')}@${google.text('projectId')}.iam.gserviceaccount.com`,
    },
  };
  const doc = fromValue({ apiVersion: 'v1', kind: 'ServiceAccount', metadata }, fields.node) as MapNode;
  return () => [{ doc, behavior: 'create', wantsHash: false, tracked: false }];
}
