import { NAMESPACE_AND_NAME } from '../fields/reference-row.js';
import type { Project } from './project.js';

export const FLAGGER: Project = {
  groups: ['flagger.app'],
  references: [
    { from: 'Canary', at: ['spec/targetRef|autoscalerRef|ingressRef|routeRef|upstreamRef'] },
    { from: 'Canary', to: 'gateway.networking.k8s.io:Gateway', at: ['spec/service/gatewayRefs'] },
    { from: 'Canary', to: 'networking.istio.io:Gateway', at: ['spec/service/**/gateways'], text: NAMESPACE_AND_NAME },
    { from: 'Canary', to: 'Service', at: ['spec/service/mirror/backendRef'] },
    { from: 'Canary', to: 'flagger.app:MetricTemplate', at: ['spec/analysis/metrics/templateRef'] },
    { from: 'Canary', to: 'flagger.app:AlertProvider', at: ['spec/analysis/alerts/providerRef'] },
    { from: 'MetricTemplate AlertProvider', to: 'Secret', at: ['spec/**/secretRef'] },
  ],
};
