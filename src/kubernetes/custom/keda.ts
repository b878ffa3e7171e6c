import type { Project } from './project.js';

const AUTHENTICATIONS = 'TriggerAuthentication ClusterTriggerAuthentication';

export const KEDA: Project = {
  groups: ['keda.sh', 'eventing.keda.sh'],
  clusterWide: ['ClusterTriggerAuthentication', 'ClusterCloudEventSource'],
  controllerNamespace: 'keda',
  podSpecs: { ScaledJob: 'spec/jobTargetRef/template/spec' },
  merging: [{ kind: 'ScaledJob', at: 'spec/jobTargetRef', as: 'io.k8s.api.batch.v1.JobSpec' }],
  references: [
    { from: 'ScaledObject', to: 'Deployment', at: ['spec/scaleTargetRef'] },
    { to: 'keda.sh:TriggerAuthentication', at: ['spec/triggers/authenticationRef', 'spec/authenticationRef'] },
    { from: AUTHENTICATIONS, to: 'Secret', at: ['spec/secretTargetRef', 'spec/**/valueFrom/secretKeyRef'] },
    { from: AUTHENTICATIONS, to: 'ConfigMap', at: ['spec/configMapTargetRef'] },
    { from: AUTHENTICATIONS, to: 'ServiceAccount', at: ['spec/**/serviceAccountName'] },
  ],
};
