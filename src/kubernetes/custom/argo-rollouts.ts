import { textOf } from '../../yaml/tree.js';
import { below, SERVICE_HOST } from '../fields/reference-row.js';
import type { Project } from './project.js';

const ROUTING = 'spec/strategy/canary/trafficRouting';
const GATEWAY_PLUGIN = `${ROUTING}/plugins/argoproj-labs\\/gatewayAPI`;
const ANALYSES = 'AnalysisTemplate ClusterAnalysisTemplate AnalysisRun';

export const ARGO_ROLLOUTS: Project = {
  groups: ['argoproj.io'],
  clusterWide: ['ClusterAnalysisTemplate', 'ClusterWorkflowTemplate'],
  podSpecs: { Rollout: 'spec/template/spec' },
  merging: [{ kind: 'Rollout', at: '', as: 'apps/v1 Deployment' }],
  references: [
    { from: 'Rollout', to: 'Deployment', at: ['spec/workloadRef'] },
    {
      from: 'Rollout',
      to: 'Service',
      at: [
        'spec/strategy/canary/stableService|canaryService',
        'spec/strategy/canary/pingPong/pingService|pongService',
        'spec/strategy/blueGreen/activeService|previewService',
        `${ROUTING}/alb|smi/rootService`,
      ],
    },
    {
      from: 'Rollout',
      to: 'Ingress',
      at: below([ROUTING], 'nginx/stableIngress|stableIngresses', 'alb/ingress|ingresses'),
    },
    {
      from: 'Rollout',
      to: 'networking.istio.io:VirtualService',
      at: [`${ROUTING}/istio/virtualService|virtualServices/name`],
      text: SERVICE_HOST,
    },
    { from: 'Rollout', to: 'networking.istio.io:DestinationRule', at: [`${ROUTING}/istio/destinationRule`] },
    { from: 'Rollout', to: '*:TraefikService', at: [`${ROUTING}/traefik/weightedTraefikServiceName`] },
    { from: 'Rollout', to: 'appmesh.k8s.aws:VirtualService', at: [`${ROUTING}/appMesh/virtualService`] },
    { from: 'Rollout', to: 'appmesh.k8s.aws:VirtualNode', at: [`${ROUTING}/appMesh/virtualNodeGroup/*VirtualNodeRef`] },
    ...['HTTP', 'GRPC', 'TCP', 'TLS'].map((protocol) => ({
      from: 'Rollout',
      to: `gateway.networking.k8s.io:${protocol}Route`,
      at: [`${GATEWAY_PLUGIN}/${protocol.toLowerCase()}Route|${protocol.toLowerCase()}Routes`],
      namespaceBeside: true,
    })),
    {
      from: 'Rollout Experiment AnalysisTemplate ClusterAnalysisTemplate',
      at: ['spec/**/templates|analyses'],
      nameKey: 'templateName',
      kindOf: (holder) =>
        textOf(holder.get('clusterScope')) === 'true' ? 'ClusterAnalysisTemplate' : 'AnalysisTemplate',
    },
    {
      from: ANALYSES,
      to: 'Secret',
      at: ['spec/args/valueFrom/secretKeyRef', 'spec/metrics/provider/datadog/secretRef'],
    },
    { from: 'Experiment', to: 'Secret', at: ['spec/analyses/args/valueFrom/secretKeyRef'] },
  ],
};
